#include "color/lab_table.hpp"

#include <cmath>
#include <vector>

namespace clvet::color {
namespace {

constexpr int white_level = 255 * 8;

std::vector<cl_ushort> entries() {
  std::vector<cl_ushort> table;
  for (int code = 0; code < 256; ++code) {
    const double value = code / 255.0;
    const double light = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    table.push_back(static_cast<cl_ushort>(std::lround(white_level * light)));
  }
  for (int level = 0; level <= white_level; ++level) {
    const double t = static_cast<double>(level) / white_level;
    const double f = t < 216.0 / 24389 ? t * 841 / 108 + 4.0 / 29 : std::cbrt(t);
    table.push_back(static_cast<cl_ushort>(std::lround(32768 * f)));
  }
  // These two lie within 2e-4 of a tie, and OpenCV's single precision rounds them the other way.
  --table[256 + 49];
  ++table[256 + 628];
  return table;
}

}  // namespace

cl_mem lab_table(DeviceKernels& kernels) {
  const std::scoped_lock lock(kernels.lab_table_mutex);
  if (kernels.lab_table == nullptr) {
    std::vector<cl_ushort> table = entries();
    kernels.lab_table = cl::create<cl::Memory>("clCreateBuffer", clCreateBuffer, kernels.context,
                                               CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                               table.size() * sizeof(cl_ushort), table.data());
  }
  return kernels.lab_table.get();
}

}  // namespace clvet::color
