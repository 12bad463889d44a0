#include "suites/builtin/scripts.hpp"

#include "text/format.hpp"

namespace clvet::builtin_suite {

Term generated_kernel(ScriptTrial& trial, std::string source, const std::string& options,
                      const std::string& name) {
  const auto text = std::make_shared<const std::string>(std::move(source));
  // A step that does nothing, and lives as long as the script.
  trial.script.step("", [text] {});
  return trial.script.kernel(*text, options, name);
}

const Block& uint_argument(ScriptTrial& trial, const std::string& name, std::size_t value) {
  return trial.script.block(name, scalar::u32, bytes_of(static_cast<cl_uint>(value)));
}

Array array_of(const ScalarType& type, std::span<const std::uint64_t> bits) {
  Array array(type, {bits.size()});
  for (std::size_t i = 0; i < bits.size(); ++i) {
    type.store_bits(array.at(i), bits[i]);
  }
  return array;
}

std::string macro(std::string_view name, const Strings& lines) {
  return fmt::format("#define {}{}{}\n", name, lines.size() > 1 ? " \\\n  " : " ",
                     join(lines, " \\\n  "));
}

std::size_t fitting_group_size(const Device& device, std::size_t wanted) {
  const auto most_items =
      cl::query_list<std::size_t>(clGetDeviceInfo, device.id(), CL_DEVICE_MAX_WORK_ITEM_SIZES);
  return std::min(
      {wanted, most_items.at(0), device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)});
}

}  // namespace clvet::builtin_suite
