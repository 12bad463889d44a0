#include "suites/builtin/program.hpp"

#include "harness/c_text.hpp"
#include "suites/builtin/scripts.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::array<const char*, 7> slot_names = {"xs",    "ys",       "zs",    "ws",
                                                   "table", "returned", "stored"};

// The largest array of one call, of 64 doubles.
constexpr std::size_t most_local_bytes = 512;

const char* name_of(Slot slot) {
  return slot_names.at(static_cast<std::size_t>(slot));
}

std::string declaration(Slot slot, std::string_view type) {
  return fmt::format("{} {}* {}", slot == Slot::constant_array ? "constant" : "global", type,
                     name_of(slot));
}

std::string literal(const ScalarType& type, Bits bits) {
  const Exact number = number_of(type, bits);
  if (type == scalar::f16) {
    return fmt::format("as_half((ushort){:#06x})", bits);
  }
  if (type.is_real() && !std::isfinite(number)) {
    return fmt::format("as_{}({:#x}{})", type.name, bits, type.size == 8 ? "UL" : "U");
  }
  if (type.is_real()) {
    return fmt::format("{:a}{}", static_cast<double>(number), type.size == 4 ? "f" : "");
  }
  const char* length = type.size == 8 ? "L" : "";
  if (type.kind == 'u') {
    return fmt::format("{}U{}", bits, length);
  }
  // The least integer has no literal, since its size is no value of its type.
  if (type.size >= 4 && number == type.range().low) {
    return type.size == 8 ? "LONG_MIN" : "INT_MIN";
  }
  return fmt::format("{}{}", static_cast<std::int64_t>(bits), length);
}

std::string literal(const Parameter& type, std::span<const Bits> operands) {
  Strings lanes;
  for (const Bits bits : operands.subspan(type.first_lane, type.lanes)) {
    lanes.push_back(literal(type, bits));
  }
  return type.lanes == 1 ? lanes.front()
                         : fmt::format("({})({})", type.full_name(), join(lanes, ", "));
}

// What a call's pointer points to, as cells that the kernel can copy one by one.
class Target {
 public:
  Target(const Overload& overload, const Parameter& parameter, Slot slot)
      : function_(*overload.function),
        is_output_(slot == Slot::stored),
        memory_(name_of(slot)),
        // Without cl_khr_fp16 a half cannot be copied, and only bytes may alias it.
        is_bytes_(parameter.lane() == scalar::f16 && overload.type != scalar::f16),
        pointee_(parameter.is_array ? std::string(parameter.name) : parameter.full_name()),
        cell_(is_bytes_ ? "uchar" : pointee_),
        count_(parameter.is_array ? parameter.lanes * (is_bytes_ ? 2 : 1) : 1),
        background_(is_bytes_ ? std::to_string(background_byte)
                              : fmt::format("({})(({}){}f)", cell_, parameter.name, background)) {}

  const std::string& cell() const { return cell_; }

  // Statements that define `p`, and fill its target.
  std::string before() const {
    const std::string own =
        fmt::format("{} own[{}] __attribute__((aligned(128)));\n", cell_, count_);
    const std::string place = fmt::format("{} + {} * i", memory_, count_);
    const std::string source = is_output_ ? background_ : at(memory_, true);
    switch (function_.space) {
      case Space::private_memory:
        return own + cells("private ", "own") + each(at("cells") + " = " + source);
      case Space::local_memory:
        return cells("local ",
                     fmt::format("(local {}*)scratch + {} * get_local_id(0)", cell_, count_)) +
               each(at("cells") + " = " + source);
      case Space::generic:
        // Which space it points to is not known until the kernel runs.
        return own + cells("", fmt::format("i % 2 == 0 ? ({0}*)own : ({0}*)({1})", cell_, place)) +
               each(at(is_output_ ? "cells" : "own") + " = " + source);
      default:
        return cells(function_.space == Space::global_memory ? "global " : "constant ", place) +
               (is_output_ ? each(at("cells") + " = " + source) : "");
    }
  }

  // Statements that copy what was stored to where the host reads it.
  std::string after() const {
    const int modulus = function_.stored_modulus;
    return is_output_ ? each(at(memory_, true) + " = " + at("cells") +
                             (modulus != 0 ? fmt::format(" % {}", modulus) : ""))
                      : "";
  }

 private:
  std::string cells(std::string_view space, const std::string& address) const {
    return fmt::format("{0}{1}* cells = {2};\n{0}{3}* p = ({0}{3}*)cells;\n", space, cell_, address,
                       pointee_);
  }

  // Cell k of an array of this call's own, or of one that all the calls share.
  std::string at(const std::string& array, bool is_shared = false) const {
    if (count_ == 1) {
      return array + (is_shared ? "[i]" : "[0]");
    }
    return array + (is_shared ? fmt::format("[{} * i + k]", count_) : "[k]");
  }

  std::string each(const std::string& statement) const {
    return count_ == 1
               ? statement + ";\n"
               : fmt::format("for (int k = 0; k < {}; ++k) {{\n  {};\n}}\n", count_, statement);
  }

  const Function& function_;
  bool is_output_;
  std::string memory_;
  bool is_bytes_;
  std::string pointee_;
  std::string cell_;
  std::size_t count_;
  std::string background_;
};

std::optional<Target> target_of(const Overload& overload) {
  if (overload.stored) {
    return Target(overload, *overload.stored, Slot::stored);
  }
  const std::size_t last = overload.operands.size() - 1;
  if (overload.operands[last].is_array) {
    return Target(overload, overload.operands[last], slot_of(overload, last));
  }
  return std::nullopt;
}

// The statements of call number `i`. Its operands are `constants`, or else come from memory.
std::string statements(const Overload& overload, std::span<const Bits> constants = {}) {
  std::string text;
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Parameter& type = overload.operands[i];
    if (!type.is_array) {
      text += fmt::format("{} {} = {};\n", type.full_name(), operand_names.at(i),
                          constants.empty() ? name_of(slot_of(overload, i)) + std::string("[i]")
                                            : literal(type, constants));
    }
  }
  const std::optional<Target> target = target_of(overload);
  return text + (target ? target->before() : "") + (overload.returned ? "returned[i] = " : "") +
         overload.expression() + ";\n" + (target ? target->after() : "");
}

// The arrays that a function of calls takes, with the types of their elements.
std::vector<std::pair<Slot, std::string>> arrays_of(const Overload& overload, bool has_constants) {
  const std::optional<Target> target = target_of(overload);
  std::vector<std::pair<Slot, std::string>> arrays;
  for (std::size_t i = 0; i < overload.operands.size() && !has_constants; ++i) {
    const Parameter& type = overload.operands[i];
    arrays.emplace_back(slot_of(overload, i), type.is_array ? target->cell() : type.full_name());
  }
  if (overload.returned) {
    arrays.emplace_back(Slot::returned, overload.returned->full_name());
  }
  if (overload.stored) {
    arrays.emplace_back(Slot::stored, target->cell());
  }
  return arrays;
}

}  // namespace

Slot slot_of(const Overload& overload, std::size_t operand) {
  const bool is_constant =
      overload.operands[operand].is_array && overload.function->space == Space::constant_memory;
  return is_constant ? Slot::constant_array : static_cast<Slot>(operand);
}

std::string build_options(const Function& function, const Features& features) {
  // Most programs name no version, so that is how a function is built if it can be.
  std::string language = function.needs.empty() ? "" : features.newest_language();
  switch (function.math) {
    case Math::relaxed:
      return language + " -cl-fast-relaxed-math";
    case Math::correctly_rounded:
      return "-cl-fp32-correctly-rounded-divide-sqrt";
    default:
      return language;
  }
}

Program::Program(const Device& device, const Features& features, const Function& any_function)
    : source_(features.pragmas()), options_(build_options(any_function, features)) {
  // One size for all launches, since PoCL compiles again for each. This one fills a CPU's vectors.
  constexpr std::size_t usual_group_size = 16;
  const auto local_memory = device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  group_size_ = fitting_group_size(
      device, std::clamp<std::size_t>(local_memory / most_local_bytes / 2, 1, usual_group_size));
}

std::size_t Program::add(const Overload& overload) {
  return add_function(overload, false, statements(overload));
}

std::size_t Program::add_constants(const Calls& calls) {
  std::string body;
  for (std::size_t call = 0; call < calls.count(); ++call) {
    body += fmt::format("{{\n  i = {};\n{}\n}}\n", call,
                        indented(statements(calls.overload(), calls.operands(call))));
  }
  return add_function(calls.overload(), true, body);
}

std::size_t Program::add_function(const Overload& overload, bool has_constants,
                                  const std::string& body) {
  Strings parameters = {"size_t i"};
  Strings arguments = {"i"};
  for (const auto& [slot, type] : arrays_of(overload, has_constants)) {
    parameters.push_back(declaration(slot, type));
    arguments.emplace_back(name_of(slot));
    if (!contains(slots_, slot)) {
      slots_.insert(std::ranges::upper_bound(slots_, slot), slot);
    }
  }
  if (overload.function->space == Space::local_memory) {
    parameters.emplace_back("local void* scratch");
    arguments.emplace_back("scratch");
    const Parameter& target = overload.stored ? *overload.stored : overload.operands.back();
    local_bytes_ = std::max(local_bytes_, target.stored_size());
  }
  const std::string text = fmt::format("({}) {{\n{}\n}}\n", join(parameters, ", "), indented(body));
  const auto [entry, is_new] = numbers_.try_emplace(text, dispatches_.size());
  if (is_new) {
    source_ += fmt::format("\nvoid call_{}{}", entry->second, text);
    dispatches_.push_back(fmt::format("call_{}({});", entry->second, join(arguments, ", ")));
  }
  return entry->second;
}

void Program::finish() {
  Strings parameters = {"uint which", "uint count"};
  for (const Slot slot : slots_) {
    parameters.push_back(declaration(slot, "void"));
  }
  std::string dispatch = dispatches_.front();
  if (dispatches_.size() > 1) {
    dispatch = "switch (which) {\n";
    for (std::size_t i = 0; i < dispatches_.size(); ++i) {
      dispatch += fmt::format("  case {}: {} break;\n", i, dispatches_[i]);
    }
    dispatch += "}";
  }
  const std::string scratch = fmt::format(
      "local uchar scratch[{}] __attribute__((aligned(128)));\n", local_bytes_ * group_size_);
  source_ += fmt::format(
      "\nkernel void {}({}) {{\n{}\n}}\n", calls_kernel, join(parameters, ", "),
      indented(fmt::format("{}const size_t i = get_global_id(0);\nif (i < count) {{\n{}\n}}",
                           local_bytes_ > 0 ? scratch : "", indented(dispatch))));
  numbers_.clear();
}

}  // namespace clvet::builtin_suite
