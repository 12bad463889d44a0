#include "suites/blas/reproducer.hpp"

#include "harness/c_text.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

std::string c_operand(const Slot& slot) {
  const std::string& name = slot.spec->name;
  const std::span bytes(slot.initial_buffer(), slot.buffer_size());
  if (slot.type->part_size < sizeof(double)) {
    const CType real = slot.type->part_size == 2 ? CType::u16 : CType::f32;
    return c_array(slot.spec->form == Form::index_result ? CType::u32 : real, name, bytes);
  }
  std::string text = fmt::format("static double {}[] = {{", name);
  for (std::size_t byte = 0; byte < bytes.size(); byte += sizeof(double)) {
    text += (byte % 32 == 0 ? "\n    " : " ") + c_number(load<double>(&bytes[byte])) + ",";
  }
  return text + "};\n";
}

// `part` is 0 for the real part of an element, and 1 for the imaginary.
std::string c_part(const Slot& slot, std::size_t element, std::size_t part) {
  const std::size_t parts = slot.shape.element_size / slot.type->part_size;
  const std::string text = fmt::format("{}[{}]", slot.spec->name, element * parts + part);
  return slot.type->part_size == 2 ? "cl_half_to_float(" + text + ")" : text;
}

void add_product(Strings& terms, double weight, const std::string& value) {
  if (weight != 0) {
    terms.push_back(weight == 1 ? value : fmt::format("(long double){} * {}", weight, value));
  }
}

}  // namespace

std::string c_statements(std::span<const Slot> slots, const std::string& call, bool on_host) {
  std::string before;
  std::string after = on_host ? "" : "CHECK(clFinish(queue));\n";
  for (const Slot& slot : slots) {
    before += c_operand(slot);
    if (!on_host) {
      before += fmt::format(c_upload, slot.spec->name);
      after += fmt::format(c_download, slot.spec->name);
    }
  }
  return before + "\n" + call + after;
}

std::string c_status_among(const std::vector<int>& statuses) {
  Allowed allowed;
  for (const int status : statuses) {
    allowed.or_exactly(status);
  }
  return c_verdict({"answer"}, {{allowed}});
}

std::string c_has_event() {
  return c_verdict({"event != NULL"}, {{Allowed::exactly(1)}});
}

std::string c_unchanged(std::span<const Slot> slots, bool outputs_may_change) {
  for (const Slot& slot : slots) {
    if (const auto byte = slot.first_change(outputs_may_change)) {
      return c_verdict({fmt::format("((const cl_uchar*){})[{}]", slot.spec->name, *byte)},
                       {{Allowed::exactly(std::to_integer<int>(slot.initial_buffer()[*byte]))}});
    }
  }
  return "";
}

std::string c_wrong_sum(const Slot& slot, const WrongSum& wrong_sum, std::size_t first_index) {
  Strings real;
  Strings imag;
  for (const auto& [i, j, weight] : wrong_sum.weights) {
    const std::size_t element =
        slot.shape.offset + slot.starts[wrong_sum.batch] + slot.storage.index(i, j);
    add_product(real, weight.real(), c_part(slot, element, 0));
    add_product(real, -weight.imag(), c_part(slot, element, 1));
    add_product(imag, weight.imag(), c_part(slot, element, 0));
    add_product(imag, weight.real(), c_part(slot, element, 1));
  }
  Strings expressions = {join(real, " +\n    ")};
  if (slot.type->is_complex) {
    expressions.push_back(join(imag, " +\n    "));
  }
  if (slot.spec->form == Form::index_result && first_index > 0) {
    expressions.front() += fmt::format(" - {}.0", first_index);
  }
  return c_verdict(expressions, wrong_sum.alternatives);
}

}  // namespace clvet::blas_suite
