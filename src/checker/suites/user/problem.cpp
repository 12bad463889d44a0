#include "suites/user/problem.hpp"

#include <charconv>
#include <set>

#include "oracle/image/format.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite {
namespace {

// Kernels count in int, and 32-bit devices in uint.
constexpr double largest_extent = 0x1p31 - 1;
constexpr double most_work_items = 0x1p32 - 1;

struct Choice {
  std::string_view name;
  cl_uint code;
  std::size_t rank = 0;
};

constexpr std::array<Choice, 5> image_kinds = {{{"image1d", CL_MEM_OBJECT_IMAGE1D, 1},
                                                {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
                                                {"image2d", CL_MEM_OBJECT_IMAGE2D, 2},
                                                {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
                                                {"image3d", CL_MEM_OBJECT_IMAGE3D, 3}}};
constexpr std::array<Choice, 2> filters = {
    {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}}};
constexpr std::array<Choice, 2> coords = {{{"unnormalized", CL_FALSE}, {"normalized", CL_TRUE}}};
constexpr std::array<Choice, 5> addresses = {{{"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                              {"clamp", CL_ADDRESS_CLAMP},
                                              {"none", CL_ADDRESS_NONE},
                                              {"repeat", CL_ADDRESS_REPEAT},
                                              {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}}};

// Returns the first row if the file leaves the key out.
template <class Table>
typename Table::value_type choose(const Table& table, std::string_view kind, const Text& text,
                                  const Scope& scope) {
  const std::string name = text ? lowercase(expand(text, scope)) : std::string(table.front().name);
  const auto* row = find_named(table, name);
  if (row == nullptr) {
    text.refuse(unknown_name(kind, name, names_of(table)));
  }
  return *row;
}

Extents evaluate_extents(const Texts& texts, const Scope& scope, double most, const char* limit) {
  Extents extents;
  double all = 1;
  for (const Text& text : texts) {
    const double value = evaluate(text, scope);
    if (!(value >= 1) || std::trunc(value) != value) {
      text.refuse(fmt::format("'{}' is {}, and must be a whole number from 1{}", text.text,
                              value + 0.0,
                              value >= 1 ? "; division is exact, so use div_up or floor" : ""));
    }
    if (all *= value; value > largest_extent || all > most) {
      text.refuse(fmt::format("'{}' is {}, which goes beyond the limit of {}", text.text, value,
                              all > most ? limit : "2^31 - 1 for a dimension"));
    }
    extents.push_back(static_cast<std::size_t>(value));
  }
  return extents;
}

ElementType element_type(const Text& text, const std::string& name, bool may_be_image) {
  if (const auto type = ElementType::named(name)) {
    return *type;
  }
  Strings valid = may_be_image ? names_of(image_kinds) : Strings();
  for (const std::string& scalar : names_of(scalar::all)) {
    valid.insert(valid.end(), {scalar, scalar + "4"});
  }
  text.refuse(unknown_name("type", name, valid));
}

void resolve_image(Slot& slot, const Choice& kind, const Scope& scope) {
  const Argument& written = *slot.written;
  // Only the formats whose pixels are plain arrays of numbers are offered.
  std::vector<oracle::ChannelOrder> orders = oracle::channel_orders();
  std::erase_if(orders, [](const auto& order) {
    return order.is_srgb || order.has('x') || order.has('d') || order.layout.size() == 3;
  });
  std::vector<oracle::ChannelType> types = oracle::channel_types();
  std::erase_if(types, [](const auto& type) { return !type.fills_its_word(); });
  const oracle::ChannelOrder order = choose(orders, "order", written.order, scope);
  const oracle::ChannelType type = choose(types, "channel type", written.channel_type, scope);

  const bool is_real = !type.is_integer() && !type.is_normalized();
  slot.type = *scalar::find(is_real ? 'f' : (type.is_signed() ? 'i' : 'u'), type.word.size);
  slot.type.lanes = order.layout.size();
  slot.type.scale = type.is_normalized() ? slot.type.range().high : 1;
  slot.image = {kind.code, {order.code, type.code}};
  slot.layout = order.layout;
  slot.type_name += "_t";
  if (written.size.size() != kind.rank) {
    written.size.front().refuse(
        fmt::format("an {} has {}", kind.name, counted(kind.rank, "dimension")));
  }
}

void resolve_array(Slot& slot, const Scope& scope) {
  const Argument& written = *slot.written;
  const Choice* image = find_named(image_kinds, slot.type_name);
  if (image != nullptr && is_memory(slot.kind())) {
    resolve_image(slot, *image, scope);
  } else if (written.order || written.channel_type) {
    (written.order ? written.order : written.channel_type).refuse("only an image has that key");
  } else {
    slot.type = element_type(written.type, slot.type_name, is_memory(slot.kind()));
  }
  const double most_bytes = 0x1p20 * most_array_mebibytes;
  slot.extents = evaluate_extents(written.size, scope,
                                  most_bytes / static_cast<double>(slot.type.stored_size()),
                                  "2 GiB for an argument");
}

// Adds the scalar to the scope, with the rounded value that the kernel gets.
void resolve_scalar(Slot& slot, Scope& scope) {
  const Argument& written = *slot.written;
  slot.type = element_type(written.type, slot.type_name, false);
  Texts terms = written.fill.terms;
  if (terms.empty() && !scope.words.contains(slot.name())) {
    written.name.refuse("it needs a value, or an axis of its name");
  }
  if (terms.size() <= 1) {
    terms.resize(slot.type.lanes, terms.empty() ? written.name : Text(terms.front()));
  }
  if (terms.size() != slot.type.lanes) {
    terms.front().refuse(
        fmt::format("a {} has {}", slot.type_name, counted(slot.type.lanes, "lane")));
  }
  slot.value.resize(slot.type.stored_size());
  for (std::size_t lane = 0; lane < terms.size(); ++lane) {
    store_value(terms[lane], scope, slot.type, &slot.value[lane * slot.type.size]);
  }
  if (slot.type.lanes == 1) {
    scope.numbers[slot.name()] = slot.type.load(slot.value.data());
  }
}

void resolve_sampler(Slot& slot, const Scope& scope) {
  const Argument& written = *slot.written;
  slot.type_name = "sampler_t";
  slot.sampler = {choose(coords, "coord", written.coord, scope).code,
                  choose(addresses, "address", written.address, scope).code,
                  choose(filters, "filter", written.type, scope).code};
  if (slot.sampler.normalized == CL_FALSE && (slot.sampler.address == CL_ADDRESS_REPEAT ||
                                              slot.sampler.address == CL_ADDRESS_MIRRORED_REPEAT)) {
    written.address.refuse("a sampler that repeats needs coord = \"normalized\"");
  }
}

Tolerance resolve_tolerance(const ToleranceTexts& texts, const Scope& scope) {
  const auto amount = [&](const Text& text) {
    const double value = text ? evaluate(text, scope) : 0;
    if (!std::isfinite(value) || value < 0) {
      text.refuse(fmt::format("it is {}, and must be finite and not negative", value));
    }
    return value;
  };
  return {amount(texts.ulps), amount(texts.absolute), amount(texts.relative)};
}

KernelLaunch resolve_call(const Invocation& written, const Scope& scope) {
  const auto extents = [&](const Texts& texts) {
    return evaluate_extents(texts, scope, most_work_items, "2^32 - 1 work-items");
  };
  KernelLaunch call = {&written, expand(written.kernel, scope), expand(written.options, scope),
                       extents(written.global), extents(written.local)};
  if (!is_identifier(call.kernel)) {
    written.kernel.refuse(fmt::format("'{}' is not the name of a function", call.kernel));
  }
  const bool may_be_ragged = call.options.find("-cl-std=CL2") != std::string::npos ||
                             call.options.find("-cl-std=CL3") != std::string::npos;
  for (std::size_t axis = 0; axis < call.local.size() && !may_be_ragged; ++axis) {
    if (call.global[axis] % call.local[axis] != 0) {
      written.global[axis].refuse(
          fmt::format("{} is not a multiple of the local size, {}; write \"round_up({}, {})\"",
                      call.global[axis], call.local[axis], written.global[axis].text,
                      written.local[axis].text));
    }
  }
  return call;
}

void set(Scope& scope, const Parameter& parameter, const std::string& word) {
  scope.words[parameter.name.text] = word;
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  if (*end == '\0') {
    scope.numbers[parameter.name.text] = number;
  } else {
    scope.numbers.erase(parameter.name.text);
  }
}

// The names in the global size and in the sizes of arrays.
std::set<std::string> names_in_sizes(const TestFile& file) {
  std::set<std::string> names;
  const auto add = [&](const Texts& texts) {
    for (const Text& text : texts) {
      const Strings words = words_in(text.text);
      names.insert(words.begin(), words.end());
    }
  };
  add(file.subject.global);
  for (const Argument& argument : file.arguments) {
    if (is_memory(argument.kind)) {
      add(argument.size);
    }
  }
  return names;
}

bool has_only_counts(const Parameter& parameter) {
  return std::ranges::all_of(parameter.values,
                             [](const Text& value) { return parse_unsigned(value.text) > 0U; });
}

// The same axes with another variant. They are counted with the last axis fastest.
Scope with_variant(const TestFile& file, Scope scope, std::size_t number) {
  for (std::size_t i = file.parameters.size(); i-- > 0;) {
    if (const Parameter& axis = file.parameters[i]; axis.is_variant) {
      set(scope, axis, axis.values[number % axis.values.size()].text);
      number /= axis.values.size();
    }
  }
  return scope;
}

}  // namespace

std::vector<Axis> axes_of(const TestFile& file) {
  std::vector<Axis> axes;
  for (const Parameter& parameter : file.parameters) {
    Axis& axis = axes.emplace_back(Axis{lowercase(parameter.name.text)});
    for (const Text& value : parameter.values) {
      axis.values.push_back(lowercase(value.text));
    }
  }
  return axes;
}

std::vector<const Parameter*> size_axes(const TestFile& file) {
  std::vector<const Parameter*> axes;
  Strings names;
  for (const Parameter& parameter : file.parameters) {
    if (!parameter.is_variant) {
      axes.push_back(&parameter);
      names.push_back(parameter.name.text);
    }
  }
  if (file.bench.axes.empty()) {
    const std::set<std::string> in_sizes = names_in_sizes(file);
    std::erase_if(axes, [&](const Parameter* axis) {
      return !in_sizes.contains(axis->name.text) || !has_only_counts(*axis);
    });
    return axes;
  }
  std::vector<const Parameter*> named;
  for (const Text& name : file.bench.axes) {
    if (!contains(names, name.text)) {
      name.refuse(unknown_name("axis", name.text, names));
    }
    named.push_back(axes[std::ranges::find(names, name.text) - names.begin()]);
  }
  return named;
}

Scope scope_of(const TestFile& file, const CaseId& id, const Extents& size) {
  Scope scope;
  const auto pairs = id.pairs();
  const std::map<std::string_view, std::string_view> chosen(pairs.begin(), pairs.end());
  for (const Parameter& parameter : file.parameters) {
    const auto value = chosen.find(lowercase(parameter.name.text));
    const auto place = parameter.places.find(value != chosen.end() ? value->second : "");
    if (place != parameter.places.end()) {
      set(scope, parameter, parameter.values[place->second].text);
    }
  }
  const auto axes = size.empty() ? std::vector<const Parameter*>() : size_axes(file);
  for (std::size_t i = 0; i < std::min(axes.size(), size.size()); ++i) {
    set(scope, *axes[i], std::to_string(size[i]));
  }
  return scope;
}

bool is_admitted(const TestFile& file, const Scope& scope) {
  return !file.where || evaluate(file.where, scope) != 0;
}

std::optional<Scope> first_variant(const TestFile& file, const Scope& scope) {
  Strings axes;
  for (const Parameter& axis : file.parameters) {
    if (!axis.is_variant) {
      axes.push_back(scope.words.at(axis.name.text));
    }
  }
  // The search goes on where the last one stopped, as `where` may leave out thousands.
  for (std::size_t& number = file.first_variants[axes];; ++number) {
    Scope other = with_variant(file, scope, number);
    if (other.words == scope.words) {
      return std::nullopt;
    }
    if (is_admitted(file, other)) {
      return other;
    }
  }
}

FileProblem resolve(const TestFile& file, Scope scope) {
  try {
    std::vector<Slot> slots;
    for (const Argument& argument : file.arguments) {
      slots.push_back({&argument, expand(argument.type, scope)});
      if (argument.kind == Kind::scalar) {
        resolve_scalar(slots.back(), scope);
      }
    }
    for (Slot& slot : slots) {
      if (slot.kind() == Kind::sampler) {
        resolve_sampler(slot, scope);
      } else if (slot.kind() != Kind::scalar) {
        resolve_array(slot, scope);
      }
      if (slot.written->tolerance) {
        slot.tolerance = resolve_tolerance(*slot.written->tolerance, scope);
      }
    }
    FileProblem problem = {&file, scope, std::move(slots), resolve_call(file.subject, scope)};
    if (file.reference_kernel) {
      problem.reference = resolve_call(*file.reference_kernel, scope);
    }
    return problem;
  } catch (const UsageError& error) {
    Strings values;
    for (const auto& [name, word] : scope.words) {
      values.push_back(fmt::format("{} = {}", name, word));
    }
    throw UsageError(error.what() + (values.empty() ? "" : " (with " + join(values, ", ") + ")"));
  }
}

void store_number(const Text& origin, double number, const ElementType& type, std::byte* lane) {
  if (type.is_wide_integer() && std::abs(number) > 0x1p53) {
    origin.refuse(fmt::format("{} is beyond 2^53, where an expression is not exact", number));
  }
  if (!type.store(lane, type.is_normalized() ? std::round(number * type.scale) : number)) {
    origin.refuse(fmt::format("{} is not a value of the type {}", number,
                              type.is_normalized() ? "of this image" : type.name));
  }
}

void store_value(const Text& text, const Scope& scope, const ElementType& type, std::byte* lane) {
  const auto word = scope.words.find(text.text);
  const std::string& written = word != scope.words.end() ? word->second : text.text;
  const auto store_as = [&](auto integer) {
    const bool is_hexadecimal = written.starts_with("0x");
    const char* last = written.data() + written.size();
    const auto [end, error] = std::from_chars(written.data() + (is_hexadecimal ? 2 : 0), last,
                                              integer, is_hexadecimal ? 16 : 10);
    store(lane, integer);
    return error == std::errc() && end == last;
  };
  if (!type.is_wide_integer() ||
      !(type.kind == 'i' ? store_as(std::int64_t{}) : store_as(std::uint64_t{}))) {
    store_number(text, evaluate(text, scope), type, lane);
  }
}

}  // namespace clvet::user_suite
