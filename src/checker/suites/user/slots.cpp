#include "suites/user/slots.hpp"

#include "suites/user/data_file.hpp"
#include "suites/user/image_names.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// Kernels count in int.
constexpr double largest_extent = 0x1p31 - 1;
// Far beyond any device's CL_DEVICE_MAX_PARAMETER_SIZE.
constexpr double most_lanes = 1 << 16;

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
  const oracle::ChannelOrder order = choose(offered_orders(), "order", written.order, scope);
  const oracle::ChannelType type =
      choose(offered_channel_types(), "channel type", written.channel_type, scope);

  const bool is_real = !type.is_integer() && !type.is_normalized();
  slot.type = *scalar::find(is_real ? 'f' : (type.is_signed() ? 'i' : 'u'), type.word.size);
  slot.type.lanes = order.layout.size();
  slot.type.scale = type.is_normalized() ? slot.type.range().high : 1;
  slot.image = {kind.code, {order.code, type.code}};
  slot.layout = order.layout;
  slot.type_name += "_t";
  if (!written.size.empty() && written.size.size() != kind.rank) {
    written.size.front().refuse(
        fmt::format("an {} has {}", kind.name, counted(kind.rank, "dimension")));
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

void set_lanes(Slot& slot, std::size_t lanes) {
  slot.type.lanes = lanes;
  slot.lane_offsets.resize(lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    slot.lane_offsets[lane] = lane * slot.type.size;
  }
}

void resolve_field_type(Slot& slot, const Scope& scope) {
  const Text& text = slot.written->type;
  const Strings parts = split(replace_all(slot.type_name, "]", ""), '[');
  slot.type = slot.declared = element_type(text, std::string(trim(parts.front())), false);
  Texts counts = {
      {std::to_string(slot.written->field->designators.size() * slot.type.lanes), text.where}};
  for (const std::string& count : std::span(parts).subspan(1)) {
    counts.push_back({count, text.where});
  }
  set_lanes(slot, product(evaluate_extents(counts, scope, most_lanes, "65,536 numbers")));
}

void resolve_type(Slot& slot, const Scope& scope) {
  const Argument& written = *slot.written;
  slot.type_name = expand(written.type, scope);
  const Choice* image = find_named(image_kinds, slot.type_name);
  if (written.field) {
    return resolve_field_type(slot, scope);
  }
  if (slot.kind() == Kind::sampler) {
    return;
  }
  if (image != nullptr && is_memory(slot.kind())) {
    resolve_image(slot, *image, scope);
  } else if (written.order || written.channel_type) {
    (written.order ? written.order : written.channel_type).refuse("only an image has that key");
  } else {
    slot.type = written.is_structure
                    ? ElementType(scalar::u8)
                    : element_type(written.type, slot.type_name, is_memory(slot.kind()));
  }
  slot.stride = slot.type.stored_size();
  set_lanes(slot, slot.type.lanes);
  if (slot.kind() == Kind::scalar && !written.size.empty()) {
    if (written.is_structure || slot.type.lanes > 1) {
      written.size.front().refuse("by value, only a list of plain numbers has a size");
    }
    set_lanes(slot, product(evaluate_extents(written.size, scope, most_lanes, "65,536 numbers")));
    slot.stride *= slot.type.lanes;
  }
}

void take_size_from_file(const TestFile& file, Slot& slot, Scope& scope) {
  const Argument& written = *slot.written;
  const Values& values = written.fill.from == Values::From::file ? written.fill : written.expected;
  if (!written.size.empty() || written.field || values.from != Values::From::file) {
    return;
  }
  resolve_type(slot, scope);
  const Text& name = values.terms.front();
  Extents& extents = file.sizes_from_files[{slot.name(), slot.type.full_name(), slot.type_name,
                                            expand(name, scope)}];
  if (extents.empty()) {
    extents = extents_in_file(file, scope, slot, name);
  }
  if (const Choice* image = find_named(image_kinds, expand(written.type, scope));
      image != nullptr && image->rank != extents.size()) {
    name.refuse(fmt::format("it is {}, and an {} has {}; give the size", describe(extents),
                            image->name, counted(image->rank, "dimension")));
  }
  scope.extents[slot.name()] = slot.extents = extents;
}

void resolve_size(Slot& slot, Scope& scope) {
  const Argument& written = *slot.written;
  slot.is_null = written.null_if && evaluate_exactly(written.null_if, scope).is_true();
  if (slot.is_null && slot.image) {
    written.null_if.refuse("only a buffer can be null");
  }
  Texts size = slot.is_null ? Texts{{"1"}} : written.size;
  for (const std::size_t extent : size.empty() ? slot.extents : Extents()) {
    size.push_back({std::to_string(extent), written.name.where});
  }
  const double most_bytes = 0x1p20 * most_array_mebibytes;
  scope.extents[slot.name()] = slot.extents = evaluate_extents(
      size, scope, most_bytes / static_cast<double>(slot.stride), "2 GiB for an argument");
}

bool is_buffer(const Slot& slot) {
  return !slot.image || slot.image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

void resolve_alias(Slot& slot, Slot& owner, Scope& scope) {
  const Argument& written = *slot.written;
  const bool is_alike = slot.type_name == owner.type_name && slot.layout == owner.layout &&
                        slot.type.full_name() == owner.type.full_name();
  if (written.size.empty() && slot.extents.empty()) {
    if (!is_alike) {
      written.name.refuse("the key 'size' is missing; only an alias of the same type may lack it");
    }
    slot.extents = owner.extents;
  }
  resolve_size(slot, scope);
  if (slot.is_null) {
    return;
  }
  slot.offset = written.offset ? evaluate_count(written.offset, scope) : 0;
  if (!(is_buffer(slot) && is_buffer(owner)) &&
      (!is_alike || slot.extents != owner.extents || slot.offset != 0)) {
    written.name.refuse(fmt::format(
        "an image can only be passed again as it is, with the type, format and size of {}",
        owner.name()));
  }
  slot.storage = *written.alias;
  slot.is_packed = owner.is_packed = true;
}

// Gives each structure the layout that it would have with no padding.
void pack_structures(std::vector<Slot>& slots) {
  for (Slot& slot : slots) {
    slot.stride = slot.written->is_structure ? 0 : slot.stride;
    if (const auto& field = slot.written->field) {
      slots[field->owner].stride +=
          slot.type.lanes / slot.declared.lanes * slot.declared.stored_size();
    }
  }
}

void resolve_svm_address(Slot& slot, const Scope& scope) {
  const Text& text = slot.written->svm_address;
  if (slot.image || slot.written->alias || slot.is_null) {
    text.refuse("only a buffer that is not null, and is no alias, has that key");
  }
  store_value(text, scope, scalar::u64, reinterpret_cast<std::byte*>(&slot.svm_address));
  if (slot.svm_address == 0) {
    text.refuse("it must not be 0, which is the null pointer");
  }
}

// What needs every size to be known.
void resolve_rest(Slot& slot, const std::vector<Slot>& slots, const Scope& scope) {
  const Argument& written = *slot.written;
  if (written.field) {
    const Slot& owner = slots[written.field->owner];
    std::tie(slot.extents, slot.storage, slot.offset, slot.stride, slot.is_null) =
        std::tie(owner.extents, owner.storage, owner.offset, owner.stride, owner.is_null);
  }
  if (slot.kind() == Kind::sampler) {
    resolve_sampler(slot, scope);
  }
  if (written.svm_address) {
    resolve_svm_address(slot, scope);
  }
  if (written.tolerance && written.compare != Compare::bits) {
    slot.tolerance = resolve_tolerance(*written.tolerance, scope);
  }
  for (const auto& [first, end] : written.undefined) {
    slot.undefined.push_back({evaluate_count(first, scope), evaluate_count(end, scope)});
    if (const auto [from, to] = slot.undefined.back(); from > to || to > product(slot.extents)) {
      first.refuse(fmt::format("{} to {} is not within its {}", from, to,
                               counted(product(slot.extents), "element")));
    }
  }
  slot.is_packed =
      slot.is_packed || written.is_structure || written.field || !written.undefined.empty();
}

}  // namespace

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

std::size_t evaluate_count(const Text& text, const Scope& scope) {
  const double value = evaluate(text, scope);
  if (!(value >= 0 && value <= largest_extent) || std::trunc(value) != value) {
    text.refuse(
        fmt::format("'{}' is {}, and must be a whole number from 0 to 2^31 - 1", text.text, value));
  }
  return static_cast<std::size_t>(value);
}

Bytes resolve_value(const Slot& slot, Scope& scope) {
  const Argument& written = *slot.written;
  Texts terms = written.fill.terms;
  if (terms.empty() && !written.field && !scope.words.contains(slot.name())) {
    written.name.refuse("it needs a value, or an axis of its name");
  }
  if (terms.size() <= 1) {
    const Text otherwise = written.field ? Text{"0"} : written.name;
    terms.resize(slot.type.lanes, terms.empty() ? otherwise : Text(terms.front()));
  }
  if (terms.size() != slot.type.lanes) {
    terms.front().refuse(fmt::format("it has {}, and {} has {}", counted(terms.size(), "value"),
                                     slot.name(), counted(slot.type.lanes, "lane")));
  }
  Array lanes(slot.type, {1});
  for (std::size_t lane = 0; lane < terms.size(); ++lane) {
    store_value(terms[lane], scope, slot.type, lanes.at(lane));
  }
  if (slot.type.lanes == 1) {
    scope.numbers[slot.name()] = Number::load(slot.type, lanes.at(0));
  }
  if (slot.type.lanes > 1 || written.field) {
    scope.lanes.insert_or_assign(slot.name(), lanes);
  }
  return lanes.bytes;
}

std::vector<Slot> resolve_slots(const TestFile& file, Scope& scope) {
  std::vector<Slot> slots;
  for (const Argument& argument : file.arguments) {
    slots.push_back({.written = &argument, .storage = slots.size()});
    take_size_from_file(file, slots.back(), scope);
  }
  const auto for_each = [&](auto is_wanted, auto resolve) {
    for (Slot& slot : slots) {
      if (is_wanted(*slot.written)) {
        resolve(slot);
      }
    }
  };
  for_each([](const Argument& one) { return one.kind == Kind::scalar; },
           [&](Slot& slot) {
             resolve_type(slot, scope);
             slot.extents = {1};
             if (!slot.written->is_structure && !slot.written->depends_on_loop) {
               slot.value = resolve_value(slot, scope);
             }
           });
  for_each([](const Argument& one) { return one.kind != Kind::scalar; },
           [&](Slot& slot) { resolve_type(slot, scope); });
  pack_structures(slots);
  for_each([](const Argument& one) { return one.kind <= Kind::local && !one.field && !one.alias; },
           [&](Slot& slot) { resolve_size(slot, scope); });
  for_each([](const Argument& one) { return one.alias.has_value(); },
           [&](Slot& slot) { resolve_alias(slot, slots[*slot.written->alias], scope); });
  for (Slot& slot : slots) {
    resolve_rest(slot, slots, scope);
  }
  return slots;
}

void place_field(Slot& field, const std::vector<std::size_t>& offsets) {
  const std::size_t lanes_of_each = field.type.lanes / offsets.size();
  const ElementType& vector = field.declared;
  for (std::size_t lane = 0; lane < field.type.lanes; ++lane) {
    const std::size_t within = lane % lanes_of_each;
    field.lane_offsets[lane] = offsets[lane / lanes_of_each] +
                               within / vector.lanes * vector.stored_size() +
                               within % vector.lanes * vector.size;
  }
}

void store_number(const Text& origin, const Number& number, const ElementType& type,
                  std::byte* lane) {
  if (type.is_wide_integer() && !number.is_integer() && std::abs(number.real()) > 0x1p53) {
    origin.refuse(fmt::format("{} is beyond 2^53, where a real is not exact", number.str()));
  }
  if (type.is_normalized() ? !type.store(lane, std::round(number.real() * type.scale))
                           : !number.store(type, lane)) {
    origin.refuse(fmt::format("{} is not a value of the type {}", number.str(),
                              type.is_normalized() ? "of this image" : type.name));
  }
}

void store_value(const Text& text, const Scope& scope, const ElementType& type, std::byte* lane) {
  store_number(text, evaluate_exactly(text, scope), type, lane);
}

}  // namespace clvet::user_suite
