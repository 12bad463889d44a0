#include "suites/user/arguments.hpp"

#include "numeric/array.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

// In the order of Kind, of Values::From after `nothing`, and of Compare.
const Strings kind_keys = {"input", "output", "in_out", "scratch", "local", "scalar", "sampler"};
const Strings fill_keys = {"value", "values", "range", "random", "edges", "file"};
const Strings comparisons = {"values", "bits", "sum", "any_order", "any_type"};
const Strings expect_keys = {"expect", "expect_file"};
const Strings tolerance_keys = {"ulps", "absolute", "relative"};

// It keeps structures that hold each other, or arrays of arrays of them, from taking all memory.
constexpr std::size_t most_fields = 4096;

std::optional<ToleranceTexts> read_tolerance(const Node& node) {
  const Text ulps = node.text_at("ulps");
  const Text absolute = node.text_at("absolute");
  const Text relative = node.text_at("relative");
  const std::string& where = (ulps ? ulps : (absolute ? absolute : relative)).where;
  if (where.empty()) {
    return std::nullopt;
  }
  return {{ulps, absolute, relative, where.substr(0, where.rfind(": ")) + ", the tolerance"}};
}

Values read_fill(const Node& node, Kind kind) {
  using enum Values::From;
  const std::optional<std::size_t> key = node.one_of(fill_keys);
  if (!key) {
    return {};
  }
  const Node& given = node.at(fill_keys[*key]);
  if (kind == Kind::output) {
    given.value.refuse("clvet fills an output; write in_out for one that starts with your values");
  }
  const auto from = static_cast<Values::From>(*key + 1);
  if ((from == range || from == random) && given.texts().size() != 2) {
    given.value.refuse("it takes two numbers, as in [0, 1]");
  }
  return {from,
          from == list || from == range || from == random ? given.texts() : Texts{given.text()}};
}

// The keys that say what an argument or a field holds, before the launch and after it.
Strings value_keys(Kind kind) {
  const Strings of_results = expect_keys + tolerance_keys + Strings{"compare"};
  switch (kind) {
    case Kind::input:
    case Kind::scratch:
      return fill_keys + Strings{"file_format"};
    case Kind::output:
      return of_results + Strings{"file_format"};
    case Kind::in_out:
      return fill_keys + of_results + Strings{"file_format"};
    case Kind::scalar:
      return {"value", "values"};
    default:
      return {};
  }
}

// The other keys of an argument.
Strings form_keys(Kind kind) {
  const Strings memory = {"size", "order", "type", "alias", "offset", "svm_address"};
  switch (kind) {
    case Kind::input:
      return memory + Strings{"undefined", "null_if"};
    case Kind::scratch:
      return memory + Strings{"null_if"};
    case Kind::output:
      return memory + Strings{"length"};
    case Kind::in_out:
      return memory + Strings{"undefined", "length"};
    case Kind::sampler:
      return {"address", "coord"};
    default:
      return {"size"};
  }
}

// What `node` leaves out stays as it is, so a field keeps its structure's.
void read_values(const Node& node, Argument& argument) {
  argument.fill = read_fill(node, argument.kind);
  if (const auto key = node.one_of(expect_keys)) {
    argument.expected = {*key == 0 ? Values::From::formula : Values::From::file,
                         {node.text_at(expect_keys[*key])}};
    argument.has_own_reference = true;
  }
  if (const Text format = node.text_at("file_format")) {
    if (lowercase(format.text) != "raw") {
      format.refuse("it can only be \"raw\"; a .npy or a PNG file is known by its contents");
    }
    argument.has_raw_files = true;
  }
  const std::optional<ToleranceTexts> tolerance = read_tolerance(node);
  argument.tolerance = tolerance ? tolerance : argument.tolerance;
  if (const Text text = node.text_at("compare")) {
    const auto found = std::ranges::find(comparisons, lowercase(text.text));
    if (found == comparisons.end()) {
      text.refuse(unknown_name("comparison", text.text, comparisons));
    }
    const auto compare = static_cast<Compare>(found - comparisons.begin());
    if (argument.field &&
        (compare == Compare::any_order) != (argument.compare == Compare::any_order)) {
      text.refuse("whole elements change places, so any_order goes for all the fields or for none");
    }
    if (compare == Compare::bits && tolerance) {
      text.refuse("bits are compared exactly, so it takes no tolerance");
    }
    argument.compare = compare;
    argument.compare_where = text.where;
  }
}

// A size may be left out where a file or another argument gives it.
void read_size(const Node& node, Argument& argument) {
  const bool may_lack_it = argument.fill.from == Values::From::file ||
                           argument.expected.from == Values::From::file || argument.alias ||
                           argument.kind == Kind::scalar || argument.kind == Kind::sampler;
  argument.size = node.extents_at(may_lack_it ? "size" : node.at("size").name);
  if (is_memory(argument.kind) && argument.size.size() == 1 && argument.size[0].text == "0") {
    argument.null_if = {"1", argument.size[0].where};
    argument.kind = Kind::scratch;
  }
}

class ArgumentReader {
 public:
  explicit ArgumentReader(const Node& root) : structs_(root.find("structs")) {
    if (const Node* node = root.find("tolerance")) {
      node->allow_only(tolerance_keys);
      tolerance_ = read_tolerance(*node);
    }
    for (const Node& node : root.at("arguments").entries()) {
      add_argument(node);
    }
    for (const Node& node : root.at("arguments").entries()) {
      link_alias(node);
    }
  }

  std::vector<Argument> arguments;

 private:
  const Node* find_struct(std::string_view name) const {
    return structs_ != nullptr ? structs_->find(trim(name)) : nullptr;
  }

  void add_argument(const Node& node) {
    const std::optional<std::size_t> key = node.one_of(kind_keys);
    if (!key) {
      node.allow_only(kind_keys + form_keys(Kind::in_out) + value_keys(Kind::in_out) +
                      form_keys(Kind::sampler) + Strings{"fields", "null_if"});
      node.value.refuse("it needs one of the keys " + join(kind_keys, ", "));
    }
    const auto kind = static_cast<Kind>(*key);
    Argument argument = {.name = node.identifier(),
                         .kind = kind,
                         .type = node.text_at(kind_keys[*key]),
                         .tolerance = tolerance_,
                         .order = node.text_at("order"),
                         .channel_type = node.text_at("type"),
                         .address = node.text_at("address"),
                         .coord = node.text_at("coord"),
                         .offset = node.text_at("offset"),
                         .null_if = node.text_at("null_if"),
                         .svm_address = node.text_at("svm_address"),
                         .length = node.text_at("length")};
    const Node* declaration = kind != Kind::sampler ? find_struct(argument.type.text) : nullptr;
    argument.is_structure = declaration != nullptr;
    if (const Node* fields = node.find("fields"); fields != nullptr && !argument.is_structure) {
      fields->value.refuse(fmt::format(
          "only a structure has that key; declare its fields in [structs.{}]", argument.type.text));
    }
    read_fill(node, kind);
    const Strings of_structure =
        Strings{"fields"} + (is_result(kind) ? tolerance_keys + Strings{"compare"} : Strings());
    node.allow_only(Strings{kind_keys[*key]} + form_keys(kind) +
                    (argument.is_structure ? of_structure : value_keys(kind)));
    read_values(node, argument);
    if (const Node* ranges = node.find("undefined")) {
      argument.undefined = read_ranges(*ranges);
    }
    // Its place is found once all the arguments are read.
    argument.alias = node.text_at("alias") ? std::optional<std::size_t>(0) : std::nullopt;
    if (argument.offset && !argument.alias) {
      argument.offset.refuse("only an alias has that key; the launch's own is global_offset");
    }
    read_size(node, argument);
    arguments.push_back(argument);
    if (declaration != nullptr) {
      designator_count_ = 0;
      add_fields({arguments.size() - 1, {""}}, argument.name.text, *declaration,
                 node.find("fields"));
    }
  }

  // `within` has the designators of the structure that is declared, and `name` is its name.
  void add_fields(const Field& within, const std::string& name, const Node& declaration,
                  const Node* values) {
    if (declaration.entries().empty()) {
      declaration.value.refuse("it has no fields");
    }
    if (values != nullptr) {
      values->allow_only(names_of(declaration.entries()));
    }
    for (const Node& member : declaration.entries()) {
      const Text& type = member.text();
      const std::size_t bracket = std::min(type.text.find('['), type.text.size());
      const Node* inner = find_struct(type.text.substr(0, bracket));
      const Node* own_values = values != nullptr ? values->find(member.name) : nullptr;
      Field field = {within.owner};
      const Strings ends = inner != nullptr ? subscripts(type, bracket) : Strings{""};
      designator_count_ += within.designators.size() * ends.size();
      if (designator_count_ > most_fields || name.size() > most_fields) {
        type.refuse("with it the structure has more than 4096 fields, or holds itself");
      }
      for (const std::string& start : within.designators) {
        for (const std::string& end : ends) {
          field.designators.push_back(fmt::format("{}.{}{}", start, member.identifier().text, end));
        }
      }
      inner != nullptr ? add_fields(field, name + "." + member.name, *inner, own_values)
                       : add_field(field, name + "." + member.name, type, own_values);
    }
  }

  // "[0][0]", "[0][1]" and so on for an array of structures, or one empty text for a single one.
  static Strings subscripts(const Text& type, std::size_t bracket) {
    Strings all = {""};
    for (const std::string& word : words_in(type.text.substr(bracket))) {
      const std::uint64_t count = parse_unsigned(word).value_or(0);
      if (count == 0 || count > most_fields / all.size()) {
        type.refuse("an array of structures takes a number from 1 to 4096 in its brackets");
      }
      Strings longer;
      for (std::size_t i = 0; i < all.size() * count; ++i) {
        longer.push_back(fmt::format("{}[{}]", all[i / count], i % count));
      }
      all = std::move(longer);
    }
    return all;
  }

  void add_field(const Field& field, const std::string& name, const Text& type,
                 const Node* values) {
    const Argument& owner = arguments[field.owner];
    Argument argument = {.name = {name, owner.name.where},
                         .kind = owner.kind,
                         .type = type,
                         .tolerance = owner.tolerance,
                         .field = field,
                         .undefined = owner.undefined,
                         .compare = owner.compare,
                         .compare_where = owner.compare_where,
                         .length = owner.length};
    if (values != nullptr) {
      // A value or a list stands for a table with just that fill.
      Node table = *values;
      if (table.form != Node::Form::table) {
        table = {values->name, Node::Form::table, values->value, {*values}};
        table.children[0].name = values->form == Node::Form::list ? "values" : "value";
      }
      read_values(table, argument);
      table.allow_only(value_keys(argument.kind));
    }
    arguments.push_back(std::move(argument));
  }

  void link_alias(const Node& node) {
    if (const Text name = node.text_at("alias")) {
      const std::size_t owner = find_argument(arguments, name);
      if (!is_memory(arguments[owner].kind) || arguments[owner].alias || arguments[owner].null_if) {
        name.refuse("it must name a buffer or an image that is not null, and is no alias itself");
      }
      arguments[find_argument(arguments, node.identifier())].alias = owner;
    }
  }

  const Node* structs_;
  std::optional<ToleranceTexts> tolerance_;
  std::size_t designator_count_ = 0;  // of the argument that is being read
};

}  // namespace

std::vector<std::array<Text, 2>> read_ranges(const Node& node) {
  std::vector<std::array<Text, 2>> ranges;
  for (const Node& range : node.form == Node::Form::list ? node.children : std::vector{node}) {
    const Texts ends = range.texts();
    if (ends.size() != 2) {
      range.value.refuse("it takes ranges of elements, as in [[0, 16], [48, 64]]");
    }
    ranges.push_back({ends[0], ends[1]});
  }
  return ranges;
}

std::vector<Argument> read_arguments(const Node& root) {
  std::vector<Argument> arguments = ArgumentReader(root).arguments;
  if (std::ranges::none_of(arguments, &Argument::is_judged)) {
    root.at("arguments")
        .value.refuse("none is an output or an in_out, so there is nothing to test");
  }
  return arguments;
}

std::size_t find_argument(const std::vector<Argument>& arguments, const Text& name) {
  Strings names;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].field && names.emplace_back(arguments[i].name.text) == name.text) {
      return i;
    }
  }
  name.refuse(unknown_name("argument", name.text, names));
}

}  // namespace clvet::user_suite
