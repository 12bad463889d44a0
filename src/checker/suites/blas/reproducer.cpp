#include "suites/blas/reproducer.hpp"

#include "harness/c_text.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

// `part` is 0 for the real part of an element, and 1 for the imaginary.
std::string c_part(const Slot& slot, std::size_t element, std::size_t part) {
  const std::size_t parts = slot.shape.element_size / slot.type->part.size;
  return c_value(slot.type->part, fmt::format("{}[{}]", slot.spec->name, element * parts + part));
}

void add_product(Strings& terms, double weight, const std::string& value) {
  if (weight != 0) {
    terms.push_back(weight == 1 ? value : fmt::format("(long double){} * {}", weight, value));
  }
}

}  // namespace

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
      return slot.operand->c_unchanged(*byte);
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
