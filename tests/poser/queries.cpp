// What the device says of itself. It never claims a capacity or a feature that the driver lacks.
#include <sstream>

#include "poser/layer.hpp"

namespace posed {
namespace {

// Keys from here on belong to vendors' extensions, such as NVIDIA's compute capability.
constexpr cl_device_info first_vendor_key = 0x4000;

bool has_profile() {
  return !profile().name.empty();
}

template <class Value>
Value own(cl_device_id device, cl_device_info key) {
  return ask<Value>(driver().clGetDeviceInfo, device, key);
}

// Whether the driver's extension or feature of OpenCL C is shown.
bool is_shown(std::string_view name) {
  const Profile& p = profile();
  const auto mentions = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (mentions("fp64")) {
    return !lacks(p.doubles);
  }
  if (mentions("fp16")) {
    return !lacks(p.halves);
  }
  if (mentions("int64")) {
    return !lacks(p.int64);
  }
  return !has_profile() || name.starts_with("__opencl_c") || mentions("_int32_") ||
         name == "cl_khr_icd" || name == "cl_khr_byte_addressable_store";
}

// The full profile has 64-bit integers without saying so.
bool lists_int64() {
  return profile().embedded == 1 && !lacks(profile().int64);
}

std::string shown_extensions(const std::string& all) {
  std::string shown = lists_int64() ? "cles_khr_int64 " : "";
  std::istringstream names(all);
  for (std::string name; names >> name;) {
    shown += is_shown(name) ? name + " " : "";
  }
  return shown;
}

std::vector<cl_name_version> shown_versions(cl_device_id device, cl_device_info key) {
  auto all = ask_list<cl_name_version>(driver().clGetDeviceInfo, device, key);
  std::erase_if(all, [](const cl_name_version& entry) { return !is_shown(entry.name); });
  if (key == CL_DEVICE_EXTENSIONS_WITH_VERSION && lists_int64()) {
    all.push_back({CL_MAKE_VERSION(1, 0, 0), "cles_khr_int64"});
  }
  return all;
}

std::string version_text(std::uint64_t version) {
  return std::to_string(version / 100) + "." + std::to_string(version / 10 % 10) + " posed";
}

// The answers below are empty where the driver's stands.
using Answer = std::optional<cl_int>;

Answer describe_identity(cl_device_info key, const Reply& reply) {
  const Profile& p = profile();
  if (has_profile()) {
    switch (key) {
      case CL_DEVICE_TYPE:
        return reply.number<cl_device_type>(CL_DEVICE_TYPE_GPU);
      case CL_DEVICE_NAME:
        return reply.text(std::string(p.device) + " (simulated)");
      case CL_DEVICE_VENDOR:
        return reply.text(std::string(p.vendor));
      case CL_DEVICE_VENDOR_ID:
        return reply.number<cl_uint>(0);
      default:
        if (key >= first_vendor_key) {
          return CL_INVALID_VALUE;
        }
    }
  }
  if (key == CL_DEVICE_PROFILE && p.embedded) {
    return reply.text(p.embedded == 1 ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
  }
  return {};
}

Answer describe_version(cl_device_info key, const Reply& reply) {
  if (!profile().version) {
    return {};
  }
  const std::uint64_t version = *profile().version;
  switch (key) {
    case CL_DEVICE_VERSION:
      return reply.text("OpenCL " + version_text(version));
    case CL_DEVICE_OPENCL_C_VERSION:
      // OpenCL C 3.0 made the features of 2.0 optional, so such a device names 1.2 here.
      return reply.text("OpenCL C " + version_text(version < 300 ? version : 120));
    case CL_DEVICE_NUMERIC_VERSION:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    case CL_DEVICE_OPENCL_C_FEATURES:
      return version < 300 ? Answer(CL_INVALID_VALUE) : Answer();
    default:
      return {};
  }
}

template <class Value>
Answer stated(Field field, const Reply& reply) {
  return field ? Answer(reply.number<Value>(*field)) : Answer();
}

Answer describe_sizes(cl_device_id device, cl_device_info key, const Reply& reply) {
  const Profile& p = profile();
  switch (key) {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return reply.number<std::size_t>(at_most(own<std::size_t>(device, key), p.group));
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
      auto sizes = ask_list<std::size_t>(driver().clGetDeviceInfo, device, key);
      for (std::size_t& size : sizes) {
        size = at_most(size, p.item);
      }
      return reply.list(sizes);
    }
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return reply.number<std::size_t>(at_most(own<std::size_t>(device, key), p.arguments));
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return reply.number<cl_ulong>(at_most(own<cl_ulong>(device, key), p.local));
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return reply.number<cl_ulong>(at_most(own<cl_ulong>(device, key), p.buffer));
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return reply.number<cl_ulong>(at_most(own<cl_ulong>(device, key), p.global));
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return reply.number<cl_uint>(
          std::max<std::uint64_t>(own<cl_uint>(device, key), 8 * p.alignment.value_or(0)));
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
      return stated<cl_ulong>(p.cache, reply);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return stated<cl_uint>(p.units, reply);
    case CL_DEVICE_ADDRESS_BITS:
      return stated<cl_uint>(p.address_bits, reply);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return stated<cl_bool>(p.unified, reply);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return stated<std::size_t>(p.multiple, reply);
    default:
      return {};
  }
}

// A profile gives the widths for char and float. The other types fill as many bytes.
Answer describe_vectors(cl_device_id device, cl_device_info key, const Reply& reply) {
  struct Row {
    cl_device_info native;
    cl_device_info preferred;
    Field width;
    std::uint64_t divisor;
    Field exists;
  };
  const Profile& p = profile();
  // clang-format off
  const std::array<Row, 7> rows = {{
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, p.char_width, 1, 1},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, p.char_width, 2, 1},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, p.char_width, 2, p.halves},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, p.float_width, 1, 1},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, p.float_width, 1, 1},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, p.float_width, 2, p.int64},
      {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, p.float_width, 2, p.doubles}}};
  // clang-format on
  for (const Row& row : rows) {
    if (key != row.native && key != row.preferred) {
      continue;
    }
    if (lacks(row.exists) || own<cl_uint>(device, key) == 0) {
      return reply.number<cl_uint>(0);
    }
    if (row.width) {
      return reply.number<cl_uint>(std::max<std::uint64_t>(*row.width / row.divisor, 1));
    }
  }
  return {};
}

Answer describe_features(cl_device_id device, cl_device_info key, const Reply& reply) {
  const Profile& p = profile();
  const auto if_absent = [](Field feature, cl_bitfield bits) { return lacks(feature) ? bits : 0; };
  const auto without = [&](cl_bitfield bits) {
    return reply.number<cl_bitfield>(own<cl_bitfield>(device, key) & ~bits);
  };
  switch (key) {
    case CL_DEVICE_EXTENSIONS:
      return reply.text(shown_extensions(ask_text(driver().clGetDeviceInfo, device, key)));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_OPENCL_C_FEATURES:
      return reply.list(shown_versions(device, key));
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return without(if_absent(p.denormals, CL_FP_DENORM) |
                     if_absent(p.rounded_division, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT));
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return without(if_absent(p.doubles, CL_ULONG_MAX));
    case CL_DEVICE_HALF_FP_CONFIG:
      return without(if_absent(p.halves, CL_ULONG_MAX));
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return without(if_absent(p.out_of_order, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    default:
      return {};
  }
}

cl_int get_device_info(cl_device_id device, cl_device_info key, std::size_t room, void* value,
                       std::size_t* size) {
  std::size_t own_size = 0;
  if (const cl_int status = driver().clGetDeviceInfo(device, key, 0, nullptr, &own_size);
      status != CL_SUCCESS) {
    return status;
  }
  const Reply reply = {room, value, size};
  for (const auto describe : {describe_identity, describe_version}) {
    if (const Answer answer = describe(key, reply)) {
      return *answer;
    }
  }
  for (const auto describe : {describe_sizes, describe_vectors, describe_features}) {
    if (const Answer answer = describe(device, key, reply)) {
      return *answer;
    }
  }
  return driver().clGetDeviceInfo(device, key, room, value, size);
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info key, std::size_t room,
                         void* value, std::size_t* size) {
  if (key == CL_PLATFORM_EXTENSIONS) {
    return Reply{room, value, size}.text(
        shown_extensions(ask_text(driver().clGetPlatformInfo, platform, key)));
  }
  return driver().clGetPlatformInfo(platform, key, room, value, size);
}

bool asks_for_gpus(cl_device_type type) {
  return (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0;
}

cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  return asks_for_gpus(type)
             ? driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count)
             : CL_DEVICE_NOT_FOUND;
}

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    void (*notify)(const char*, const void*, std::size_t, void*),
                                    void* user_data, cl_int* status) {
  return asks_for_gpus(type) ? driver().clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL,
                                                                notify, user_data, status)
                             : refuse(CL_DEVICE_NOT_FOUND, status);
}

}  // namespace

void pose_queries(cl_icd_dispatch& calls) {
  calls.clGetDeviceInfo = get_device_info;
  if (has_profile()) {
    calls.clGetPlatformInfo = get_platform_info;
    calls.clGetDeviceIDs = get_device_ids;
    calls.clCreateContextFromType = create_context_from_type;
  }
}

}  // namespace posed
