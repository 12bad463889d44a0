// The posing layer reports each limit, accepts what is within it, and refuses what is beyond.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "poser/profiles.hpp"
#include "support/drivers.hpp"
#include "support/posing.hpp"

namespace clvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

cl_int status_of(const std::function<void()>& call) {
  try {
    call();
    return CL_SUCCESS;
  } catch (const OpenclError& error) {
    return error.code();
  }
}

// The compiler's log if it fails, or else nothing.
std::string build_error(const Device& device, const std::string& source,
                        const std::string& options = "") {
  try {
    cl::build_program(device.context(), device.id(), source, options);
    return "";
  } catch (const OpenclError& error) {
    return error.what();
  }
}

// A program's one kernel, `k`, whose first argument is a buffer of floats.
struct Probe {
  Probe(const Device& on, const std::string& source)
      : device(on),
        program(cl::build_program(device.context(), device.id(), source, "")),
        kernel(cl::create<cl::Kernel>("clCreateKernel", clCreateKernel, program.get(), "k")),
        buffer(device.allocate(4096)) {
    cl::set_arguments(kernel.get(), buffer.get());
  }

  cl_int launch(std::array<std::size_t, 2> items, const std::size_t* group) const {
    const cl_int status = clEnqueueNDRangeKernel(device.queue(), kernel.get(), 2, nullptr,
                                                 items.data(), group, 0, nullptr, nullptr);
    device.finish();
    return status;
  }

  cl_int launch_group(std::array<std::size_t, 2> group) const {
    return launch(group, group.data());
  }

  float result() const {
    float value = 0;
    device.read(buffer.get(), 0, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  const Device& device;
  cl::Program program;
  cl::Kernel kernel;
  cl::Memory buffer;
};

constexpr const char* reports_its_group =
    "kernel void k(global float* x) { *x = get_local_size(0); }";

TEST(PosingLayer, EveryProfileIsListedAsAGpu) {
  for (const posed::Profile& profile : posed::profiles) {
    EXPECT_THAT(clvet("devices", pose(std::string(profile.name))).out,
                HasSubstr("gpu  " + std::string(profile.device) + " (simulated)"));
  }
}

TEST(PosingLayer, AMistypedSettingEndsTheProgram) {
  const auto complaint = [](const Variables& variables) {
    const Outcome run = shell(built("blas_example"), variables);
    EXPECT_NE(run.status, 0);
    return run.err;
  };
  EXPECT_THAT(complaint(pose("adrena")), HasSubstr("'adrena', which is none of: adreno mali"));
  EXPECT_THAT(complaint(pose("mali", "locale=1")), HasSubstr("'locale', which is none of"));
  EXPECT_THAT(complaint(pose("mali", "local=16KB")), HasSubstr("'local=16KB', which is not KEY="));
}

TEST(PosingLayer, ReportsTheProfileWithItsOverrides) {
  on_posed_device(pose("raspberry-pi", "units=5 local=2K"), [](Device& device) {
    EXPECT_TRUE(device.is_embedded());
    EXPECT_FALSE(device.has_extension("cles_khr_int64"));
    EXPECT_FALSE(device.has_extension("cl_khr_fp64"));
    EXPECT_FALSE(device.has_extension("cl_khr_spir"));
    EXPECT_TRUE(device.has_extension("cl_khr_byte_addressable_store"));
    for (const auto& feature : cl::query_list<cl_name_version>(clGetDeviceInfo, device.id(),
                                                               CL_DEVICE_OPENCL_C_FEATURES)) {
      EXPECT_THAT(feature.name, Not(HasSubstr("64")));
    }
    EXPECT_EQ(device.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG), 0);
    EXPECT_EQ(device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
                  (CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
              0);
    EXPECT_EQ(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 5);
    EXPECT_EQ(device.info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), 1);
    EXPECT_EQ(device.info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG), 0);
    EXPECT_EQ(device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), 2048);
    EXPECT_EQ(device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), 128 << 20);
    EXPECT_EQ(device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE), 512 << 20);
    EXPECT_EQ(device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 256);
    EXPECT_THAT(
        cl::query_list<std::size_t>(clGetDeviceInfo, device.id(), CL_DEVICE_MAX_WORK_ITEM_SIZES),
        ElementsAre(256, 256, 256));
    auto* platform = device.info<cl_platform_id>(CL_DEVICE_PLATFORM);
    cl_uint count = 0;
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &count), CL_SUCCESS);
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count),
              CL_DEVICE_NOT_FOUND);
  });
}

TEST(PosingLayer, EnforcesTheSizesOfGroups) {
  on_posed_device(
      pose("minimum", "group=256 item=32 kernel_group=128 launch_group=64"), [](Device& device) {
        const Probe probe(device, reports_its_group);
        EXPECT_EQ(cl::query<std::size_t>(clGetKernelWorkGroupInfo, probe.kernel.get(), device.id(),
                                         CL_KERNEL_WORK_GROUP_SIZE),
                  128);
        EXPECT_EQ(probe.launch_group({32, 2}), CL_SUCCESS);
        EXPECT_EQ(probe.launch_group({13, 5}), CL_OUT_OF_RESOURCES);
        EXPECT_EQ(probe.launch_group({26, 5}), CL_INVALID_WORK_GROUP_SIZE);
        EXPECT_EQ(probe.launch_group({1, 33}), CL_INVALID_WORK_ITEM_SIZE);
        EXPECT_EQ(probe.launch({std::size_t{1} << 32, 1}, nullptr), CL_INVALID_GLOBAL_WORK_SIZE);
        EXPECT_EQ(probe.launch({1000, 1}, nullptr), CL_SUCCESS);
        EXPECT_EQ(probe.result(), 25);
      });
}

TEST(PosingLayer, EnforcesLocalMemoryInArraysAndArguments) {
  // The layer goes by CL_KERNEL_LOCAL_MEM_SIZE, and PoCL 6 does not count both of these in it.
  require_known_version("pocl-3");
  on_posed_device(pose("embedded-minimum"), [](Device& device) {
    const Probe probe(device, R"(kernel void k(global float* x, local float* given) {
      local float own[128];
      own[get_local_id(0)] = given[get_local_id(0)] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      *x = own[get_group_id(0)] + given[get_group_id(0)];
    })");
    clSetKernelArg(probe.kernel.get(), 1, 512, nullptr);
    EXPECT_EQ(probe.launch_group({1, 1}), CL_SUCCESS);
    clSetKernelArg(probe.kernel.get(), 1, 516, nullptr);
    EXPECT_EQ(probe.launch_group({1, 1}), CL_OUT_OF_RESOURCES);
  });
}

TEST(PosingLayer, EnforcesTheBytesOfArguments) {
  on_posed_device(pose("embedded-minimum"), [](Device& device) {
    const std::array<cl_int, 63> block = {};
    for (const std::size_t count : {62, 63}) {
      const Probe probe(device, "typedef struct { int i[" + std::to_string(count) +
                                    "]; } B; kernel void k(global float* x, B b) { *x = b.i[0]; }");
      clSetKernelArg(probe.kernel.get(), 1, count * sizeof(cl_int), block.data());
      EXPECT_EQ(probe.launch_group({1, 1}), count == 62 ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    }
  });
}

TEST(PosingLayer, EnforcesBuffersAlignmentAndQueues) {
  on_posed_device(pose("amd", "buffer=1M"), [](Device& device) {
    cl_int status = CL_SUCCESS;
    EXPECT_EQ(clCreateBuffer(device.context(), 0, (1 << 20) + 1, nullptr, &status), nullptr);
    EXPECT_EQ(status, CL_INVALID_BUFFER_SIZE);
    const cl::Memory whole = device.allocate(1 << 20);
    const auto part_at = [&](std::size_t origin) {
      const cl_buffer_region region = {origin, 4};
      return status_of([&] {
        cl::create<cl::Memory>("clCreateSubBuffer", clCreateSubBuffer, whole.get(), cl_mem_flags{0},
                               cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
      });
    };
    EXPECT_EQ(part_at(256), CL_SUCCESS);
    EXPECT_EQ(part_at(128), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    clCreateCommandQueue(device.context(), device.id(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                         &status);
    EXPECT_EQ(status, CL_INVALID_QUEUE_PROPERTIES);
  });
}

TEST(PosingLayer, RefusesTheOptionsThatTheDeviceLacks) {
  on_posed_device(pose("mali"), [](Device& device) {
    const auto error_with = [&](const char* options) {
      return build_error(device, reports_its_group, options);
    };
    EXPECT_THAT(error_with("-cl-fp32-correctly-rounded-divide-sqrt"),
                HasSubstr("no correctly rounded division"));
    EXPECT_THAT(error_with("-cl-std=CL3.0"), HasSubstr("lacks this version"));
    EXPECT_THAT(error_with("-cl-nv-verbose"), HasSubstr("CL_INVALID_BUILD_OPTIONS"));
    EXPECT_EQ(error_with("-cl-std=CL1.2"), "");
  });
}

TEST(PosingLayer, RefusesAbsentTypesThatSurvivePreprocessing) {
  on_posed_device(pose("raspberry-pi"), [](Device& device) {
    const std::string log = build_error(device, R"(
      #define JOIN(a, b) a##b
      kernel void k(global float* x) {
        *x = (long)1 + sizeof(ulong4);
        *x = sizeof(JOIN(long, 2));
        *x = convert_long_sat(*x);
        *x = 0L;
        *x = 0x10UL;
        *x = 2147483648;
        *x = 0x100000000;
        *x = FROM_OPTIONS;
        *x = sizeof(double2);
      })",
                                        "-DFROM_OPTIONS=7l");
    for (const char* use :
         {"long", "long2", "convert_long_sat", "0L", "0x10UL", "2147483648", "0x100000000", "7l"}) {
      EXPECT_THAT(log, HasSubstr("'no_64_bit_integers_for_" + std::string(use) + "'"));
    }
    EXPECT_THAT(log, HasSubstr("'no_doubles_for_double2'"));

    const Probe probe(device, R"(
      #define UNUSED ((long)1L)
      #if defined cl_khr_fp64 || defined __opencl_c_int64 || !__EMBEDDED_PROFILE__ || !1L
      typedef double Wide; typedef long Index;
      #endif
      kernel void k(global float* x) {  // long
        const uint longest = 0xffffffff - 4294967295U + 2147483647 / 2147483647;
        *x = longest * sizeof("long") + sizeof(0.1) + 3000000000.f * 0;
      })");
    EXPECT_EQ(probe.launch_group({1, 1}), CL_SUCCESS);
    EXPECT_EQ(probe.result(), 5 + 4);
  });
}

TEST(PosingLayer, FlushesDenormals) {
  on_posed_device(pose("apple"), [](Device& device) {
    const Probe probe(device, "kernel void k(global float* x) { *x /= 4; }");
    const float least = std::numeric_limits<float>::min();
    device.write(probe.buffer.get(), 0, std::as_bytes(std::span(&least, 1)));
    EXPECT_EQ(probe.launch_group({1, 1}), CL_SUCCESS);
    EXPECT_EQ(std::fpclassify(probe.result()), FP_ZERO);
  });
}

TEST(PosingLayer, WorksBesideThePlantingLayer) {
  const Variables posing = pose("mali");
  Variables both = posing + plant_edit("get_local_size(0)", "-8");
  both["OPENCL_LAYERS"] += ":" + posing.at("OPENCL_LAYERS");
  on_posed_device(both, [](Device& device) {
    const Probe probe(device, reports_its_group);
    EXPECT_EQ(probe.launch_group({65, 1}), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(probe.launch_group({64, 1}), CL_SUCCESS);
    EXPECT_EQ(probe.result(), -8);
  });
}

}  // namespace
}  // namespace clvet::testing
