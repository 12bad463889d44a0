#include "suites/user/contents.hpp"

#include <bit>
#include <utility>

#include "numeric/random.hpp"
#include "suites/user/arrangement.hpp"
#include "suites/user/data_file.hpp"
#include "suites/user/storage.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using From = Values::From;

bool is_filled(const Slot& slot) {
  if (slot.written->is_structure) {
    return false;
  }
  return slot.kind() == Kind::input || slot.kind() == Kind::in_out ||
         (slot.kind() == Kind::scratch && slot.written->fill.from != From::nothing);
}

// Converts between real and normalized types by value. An integer is taken as the stored number.
double stored_number(const Array& from, std::size_t index, const ElementType& to) {
  const auto means_value = [](const ElementType& type) {
    return type.is_real() || type.is_normalized();
  };
  const bool rescales = means_value(from.type) && means_value(to) && from.type.scale != to.scale;
  return rescales ? from.number(index) * to.scale / from.type.scale : from.number(index);
}

void fill_from(Array& array, Array from, const Text& origin) {
  const ElementType& type = array.type;
  if (type.lane() == from.type.lane()) {
    array.bytes = std::move(from.bytes);
    return;
  }
  for (std::size_t i = 0; i < array.count(); ++i) {
    store_number(origin,
                 type.is_wide_integer() ? Number::load(from.type, from.at(i))
                                        : stored_number(from, i, type) / type.scale,
                 type, array.at(i));
  }
}

void fill_randomly(Array& array, Interval range, Random& random) {
  const ElementType& type = array.type;
  const auto whole = [&](double end) { return static_cast<std::int64_t>(end); };
  for (std::size_t i = 0; i < array.count(); ++i) {
    type.store(array.at(i), type.is_real() ? random.uniform(range.low, range.high)
                                           : static_cast<double>(random.between(
                                                 whole(range.low), whole(range.high))));
  }
}

// Returns false, and fills nothing, unless the ends are integers that a double may not hold.
bool fill_widely(Array& array, const Texts& terms, const Scope& scope, Random& random) {
  Array ends(array.type.lane(), {2});
  for (std::size_t i = 0; i < 2 && array.type.is_wide_integer(); ++i) {
    store_value(terms[i], scope, ends.type, ends.at(i));
  }
  if (ends.exact(0) > ends.exact(1) || std::max(-ends.exact(0), ends.exact(1)) <= 0x1p53) {
    return false;
  }
  const std::uint64_t low = ends.type.load_bits(ends.at(0));
  const std::uint64_t span = ends.type.load_bits(ends.at(1)) - low;
  for (std::size_t i = 0; i < array.count(); ++i) {
    std::uint64_t bits = 0;
    do {
      random.fill(std::as_writable_bytes(std::span(&bits, 1)));
      bits >>= std::countl_zero(span | 1);
    } while (bits > span);
    array.type.store_bits(array.at(i), low + bits);
  }
  return true;
}

// Wider integers are kept small, as they may be counts or be summed.
Interval usual_range(const ElementType& type) {
  if (type.is_real()) {
    return {-1, 1};
  }
  return type.size == 1 || type.is_normalized() ? type.range() : Interval{0, 100};
}

// Returns the ends of a range as stored numbers, so 1 becomes 255 in unorm_int8.
Interval evaluate_ends(const Texts& terms, const Scope& scope, const ElementType& type) {
  Array ends({type.lane(), 1, type.scale}, {2});
  for (std::size_t i = 0; i < 2; ++i) {
    store_number(terms[i], evaluate(terms[i], scope), type, ends.at(i));
  }
  if (!std::isfinite(ends.number(1) - ends.number(0))) {
    terms.front().refuse("its ends, and the distance between them, must be finite");
  }
  return {ends.number(0), ends.number(1)};
}

void fill_evenly(Array& array, Interval ends) {
  const auto steps = static_cast<double>(std::max<std::size_t>(array.count() - 1, 1));
  for (std::size_t i = 0; i < array.count(); ++i) {
    const double number = std::lerp(ends.low, ends.high, static_cast<double>(i) / steps);
    array.type.store(array.at(i), array.type.is_real() ? number : std::round(number));
  }
}

// Denormals are left out, since a device may flush them.
std::vector<std::uint64_t> edges_of(const ElementType& type, bool only_finite) {
  if (!type.is_real()) {
    const std::uint64_t top = std::uint64_t{1} << (8 * type.size - 1);
    return {0, 1, ~std::uint64_t{0}, top, top - 1, 2, ~std::uint64_t{1}, top + 1};
  }
  const FloatFormat format = type.format();
  std::vector numbers = {0.0,
                         1.0,
                         type.range().high,
                         format.min_normal(),
                         0.5,
                         1 + 2 * format.unit_roundoff(),
                         1 - format.unit_roundoff()};
  if (!only_finite) {
    numbers.insert(numbers.begin() + 2, {HUGE_VAL, NAN});
  }
  std::vector<std::uint64_t> bits;
  for (const double number : numbers) {
    for (const double sign : {1, -1}) {
      std::array<std::byte, sizeof(double)> lane{};
      type.store(lane.data(), std::copysign(number, sign));
      bits.push_back(type.load_bits(lane.data()));
    }
  }
  return bits;
}

// Each edge value comes once in order and then at random, so that two arguments give every pair.
void fill_with_edges(Array& array, const Text& which, const Scope& scope, Random& random) {
  const Strings choices = {"finite", "all"};
  const std::string choice = lowercase(expand(which, scope));
  if (!contains(choices, choice)) {
    which.refuse(unknown_name("choice", choice, choices));
  }
  const std::vector<std::uint64_t> bits = edges_of(array.type, choice == "finite");
  for (std::size_t i = 0; i < array.count(); ++i) {
    array.type.store_bits(array.at(i), i < bits.size() ? bits[i] : random.pick(bits));
  }
}

void fill_by_turns(Array& array, const Texts& terms, const Scope& scope) {
  Bytes pattern(terms.size() * array.type.size);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    store_value(terms[i], scope, array.type, &pattern[i * array.type.size]);
  }
  for (std::size_t i = 0; i < array.bytes.size(); i += pattern.size()) {
    std::copy_n(pattern.begin(), std::min(pattern.size(), array.bytes.size() - i), &array.bytes[i]);
  }
}

void fill_by_formula(Array& array, const Text& text, const Scope& scope) {
  if (text.text.find_first_not_of("-0123456789") == std::string::npos) {
    return fill_by_turns(array, {text}, scope);
  }
  ElementFormula values(text, scope, {});
  for (std::size_t i = 0; i < array.count(); ++i) {
    store_number(text, values.at(array, i), array.type, array.at(i));
  }
}

Array make_array(const FileProblem& problem, const Slot& slot, std::uint64_t seed) {
  const auto& [from, terms] = slot.written->fill;
  const Scope& scope = problem.scope;
  Array array(slot.type, slot.extents);
  Random generator(derive_seed(seed, slot.name()));
  switch (from) {
    case From::nothing:
      fill_randomly(array, usual_range(slot.type), generator);
      break;
    case From::random: {
      if (fill_widely(array, terms, scope, generator)) {
        break;
      }
      const Interval ends = evaluate_ends(terms, scope, slot.type);
      if (ends.low > ends.high) {
        terms.front().refuse("the lower end comes first");
      }
      fill_randomly(array, ends, generator);
      break;
    }
    case From::range:
      fill_evenly(array, evaluate_ends(terms, scope, slot.type));
      break;
    case From::edges:
      fill_with_edges(array, terms.front(), scope, generator);
      break;
    case From::list:
      fill_by_turns(array, terms, scope);
      break;
    case From::formula:
      fill_by_formula(array, terms.front(), scope);
      break;
    case From::file:
      fill_from(array, read_data(*problem.file, scope, slot, terms.front(), false), terms.front());
      break;
  }
  return array;
}

Arrays arrays_of(const FileProblem& problem, const Contents& contents) {
  Arrays arrays;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    if (contents[i]) {
      arrays[problem.slots[i].name()] = &*contents[i];
    }
  }
  return arrays;
}

void require_fixed_inputs(const FileProblem& problem, const Text& expected_file) {
  for (const Slot& slot : problem.slots) {
    if (is_filled(slot) && !slot.is_null && !slot.written->alias &&
        contains(std::array{From::nothing, From::random, From::edges}, slot.written->fill.from)) {
      expected_file.refuse(fmt::format(
          "no file can hold the results of random inputs; give {} a file or a value", slot.name()));
    }
  }
}

}  // namespace

Contents make_contents(const FileProblem& problem, std::uint64_t seed) {
  Contents contents;
  for (const Slot& slot : problem.slots) {
    contents.push_back(is_filled(slot) ? std::optional(make_array(problem, slot, seed))
                                       : std::nullopt);
  }
  reconcile_aliases(problem, contents);
  return contents;
}

Array as_expected(Array given, const Slot& slot) {
  const Extents extents = given.count() == product(slot.extents) * slot.type.lanes
                              ? slot.extents
                              : Extents{given.count() / slot.type.lanes};
  if (given.type.lane() == slot.type.lane() ||
      (!given.type.is_real() && !slot.type.is_real() && !slot.type.is_normalized())) {
    given.type.lanes = slot.type.lanes;
    given.extents = extents;
    return given;
  }
  Array expected({scalar::f64, slot.type.lanes}, extents);
  for (std::size_t i = 0; i < expected.count(); ++i) {
    store(expected.at(i), stored_number(given, i, slot.type));
  }
  return expected;
}

Array make_expected(const FileProblem& problem, const Contents& contents, const Slot& slot,
                    std::size_t length) {
  const Text& text = slot.written->expected.terms.front();
  if (slot.written->expected.from == From::file) {
    return as_expected(read_data(*problem.file, problem.scope, slot, text, true), slot);
  }
  const bool is_sum = slot.written->compare == Compare::sum;
  const ElementType type = is_sum ? sum_type(slot.type) : slot.type;
  Array reals({scalar::f64, type.lanes}, is_sum ? Extents{1} : slot.extents);
  // A double does not hold every 64-bit integer, and the type itself holds no fraction.
  bool are_integers = type.is_wide_integer();
  Array integers(type, are_integers ? reals.extents : Extents{0});
  bool is_beyond_doubles = false;
  ElementFormula values(text, problem.scope, arrays_of(problem, contents));
  for (std::size_t i = 0; i < (is_sum ? 1 : length) * type.lanes; ++i) {
    const Number value = values.at(reals, i);
    store(reals.at(i), value.real() * type.scale);
    const Number stored = type.is_normalized() ? Number(NAN) : value;
    are_integers = are_integers && stored.is_whole() && stored.store(type, integers.at(i));
    if (type.is_wide_integer() && std::abs(value.real()) > 0x1p53) {
      is_beyond_doubles = true;
    }
    if (is_beyond_doubles && !are_integers) {
      text.refuse(
          fmt::format("for i = {0}, it is {1}, and beyond 2^53 every value must be an integer that "
                      "a {2} holds; "
                      "{2}(...) wraps one, and div(a, b) divides",
                      i, value.str(), type.name));
    }
  }
  return are_integers ? integers : reals;
}

void examine_contents(const FileProblem& problem, std::set<std::string>& seen) {
  const auto is_new = [&](const Slot& slot, const Text& name) {
    return seen
        .insert(fmt::format("{} {} {} {}", name.where, expand(name, problem.scope),
                            describe(slot.extents), slot.type.full_name()))
        .second;
  };
  FileProblem tiny = problem;
  bool has_fixed_inputs = false;
  Contents contents;
  for (Slot& slot : tiny.slots) {
    const auto& [fill, expected] = std::tie(slot.written->fill, slot.written->expected);
    if (fill.from == From::file && is_new(slot, fill.terms.front())) {
      make_array(problem, slot, 0);
    }
    if (expected.from == From::file && slot.written->has_own_reference &&
        is_new(slot, expected.terms.front())) {
      if (!std::exchange(has_fixed_inputs, true)) {
        require_fixed_inputs(problem, expected.terms.front());
      }
      read_data(*problem.file, problem.scope, slot, expected.terms.front(), true);
    }
    std::ranges::fill(slot.extents, 1);
    std::optional<Array>& array = contents.emplace_back();
    if (is_filled(slot)) {
      array = fill.from == From::file ? Array(slot.type, slot.extents) : make_array(tiny, slot, 0);
    }
  }
  const Arrays arrays = arrays_of(tiny, contents);
  for (const Slot& slot : tiny.slots) {
    if (const Values& expected = slot.written->expected; expected.from == From::formula) {
      const ElementFormula compiled(expected.terms.front(), tiny.scope, arrays);
    }
  }
}

}  // namespace clvet::user_suite
