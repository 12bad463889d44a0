// Writes a snapshot as a test file.
#include <cmath>
#include <numeric>

#include "capture/snapshot.hpp"
#include "numeric/array.hpp"
#include "suites/user/image_names.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::capture {
namespace {

using Kind = CapturedArgument::Kind;

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') {
      quoted += '\\';
    }
    quoted += std::iscntrl(letter) != 0 ? fmt::format("\\u{:04x}", letter)
                                        : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

std::string toml_list(const Strings& items) {
  return "[" + join(items, ", ") + "]";
}

std::string toml_sizes(std::span<const std::size_t> sizes) {
  Strings items;
  for (const std::size_t size : sizes) {
    items.push_back(std::to_string(size));
  }
  return items.size() == 1 ? items.front() : toml_list(items);
}

std::string toml_ranges(const Ranges& ranges) {
  Strings items;
  for (const auto& [first, end] : ranges) {
    items.push_back(toml_sizes(std::array{first, end}));
  }
  return toml_list(items);
}

// A text that gives exactly these bits.
std::string toml_number(const ScalarType& type, const std::byte* lane) {
  const std::uint64_t bits = type.load_bits(lane);
  const double number = type.load(lane);
  if (!type.is_real()) {
    if (number < 0) {
      return std::to_string(static_cast<std::int64_t>(type.load_exact(lane)));
    }
    return bits >> 63 == 0 ? std::to_string(bits) : fmt::format("\"{}\"", bits);
  }
  if (std::isnan(number) && type.size > 2) {
    return fmt::format("\"as_{}({:#x})\"", type.name, bits);
  }
  // Nine digits tell any two floats apart.
  const std::string digits =
      type.size == 8 ? fmt::format("{}", number) : fmt::format("{:.9g}", number);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

// A structure or a typedef is given as its words.
std::string value_keys(const CapturedArgument& argument) {
  std::optional<ElementType> type = ElementType::named(argument.type);
  std::string size;
  if (!type || type->stored_size() != argument.size) {
    const std::size_t word = std::gcd<std::size_t>(argument.size, argument.size == 8 ? 8 : 4);
    type = ElementType(*scalar::find('u', word), argument.size / word);
    size = type->lanes > 1 ? fmt::format(", size = {}", type->lanes) : "";
  }
  Strings lanes;
  for (std::size_t lane = 0; lane < type->lanes; ++lane) {
    lanes.push_back(toml_number(
        *type, reinterpret_cast<const std::byte*>(argument.bytes.data()) + lane * type->size));
  }
  return fmt::format("scalar = \"{}\"{}, {}",
                     size.empty() ? type->full_name() : std::string(type->name), size,
                     lanes.size() == 1 ? "value = " + lanes[0] : "values = " + toml_list(lanes));
}

template <class Table>
auto row_with_code(const Table& table, cl_uint code, const CapturedArgument& argument) {
  const auto row = std::ranges::find(table, code, &Table::value_type::code);
  if (row == table.end()) {
    throw std::runtime_error(fmt::format(
        "test files do not offer the format or the mode of {} ({:#x})", argument.name, code));
  }
  return *row;
}

std::string sampler_keys(const CapturedArgument& argument) {
  return fmt::format("sampler = \"{}\", address = \"{}\", coord = \"{}\"",
                     row_with_code(user_suite::filters, argument.sampler[0], argument).name,
                     row_with_code(user_suite::addresses, argument.sampler[1], argument).name,
                     row_with_code(user_suite::coords, argument.sampler[2], argument).name);
}

// How a test file gives a buffer or an image.
struct ArrayForm {
  std::string keys;  // all that follows the equals sign of its kind
  std::size_t element_size;
  bool is_untyped = false;
};

ArrayForm form_of(const CapturedArgument& argument) {
  const Memory& memory = argument.memory;
  if (const auto& image = memory.image) {
    const auto kind = row_with_code(user_suite::image_kinds, image->type, argument);
    return {fmt::format("\"{}\", order = \"{}\", type = \"{}\", size = {}", kind.name,
                        row_with_code(user_suite::offered_orders(),
                                      image->format.image_channel_order, argument)
                            .name,
                        row_with_code(user_suite::offered_channel_types(),
                                      image->format.image_channel_data_type, argument)
                            .name,
                        toml_sizes(std::span(image->extents).first(kind.rank))),
            image->pixel_size};
  }
  std::optional<ElementType> type = ElementType::named(argument.type);
  // A kernel may write single lanes of a vector. Only one of three has a gap, which is not judged.
  if (type && (type->lanes != 3 || memory.size % type->stored_size() != 0)) {
    type->lanes = 1;
  }
  if (!type || type->size == 1 || memory.size % type->size != 0) {
    return {fmt::format("\"uchar\", size = {}", memory.size), 1, true};
  }
  return {fmt::format("\"{}\", size = {}", type->full_name(), memory.size / type->stored_size()),
          type->stored_size()};
}

bool overlap(const Memory& one, const Memory& other) {
  return one.storage && one.storage == other.storage && one.offset < other.offset + other.size &&
         other.offset < one.offset + one.size;
}

bool is_input(const CapturedArgument& argument) {
  return (argument.is_const || argument.is_read_only) && !argument.is_writer;
}

class TestFileWriter {
 public:
  explicit TestFileWriter(Snapshot& snapshot) : snapshot_(snapshot) {
    auto& arguments = snapshot.arguments;
    const auto is_result = [](const CapturedArgument& argument) {
      return argument.kind == Kind::memory && !is_input(argument);
    };
    has_results_ = std::ranges::any_of(arguments, is_result);
    std::string lines;
    for (CapturedArgument& argument : arguments) {
      lines += fmt::format("{} = {{ {} }}\n", argument.name, keys_of(argument));
    }
    body = program_keys() + launch_keys() + "\n[arguments]\n" + lines;
  }

  std::string body;
  std::string unwritten_tables;
  Files files;

 private:
  std::string program_keys() {
    const Program& program = *snapshot_.kernel.program;
    files.insert(program.files.begin(), program.files.end());
    Strings sources = program.sources;
    if (sources.empty()) {
      sources = {fmt::format("binaries/{}.bin", digest_of(snapshot_.binary).substr(0, 16))};
      files[sources.front()] = snapshot_.binary;
    }
    std::ranges::transform(sources, sources.begin(), toml_string);
    const std::string options = user_suite::replace_all(trim(program.options), "{", "{{");
    return fmt::format("format = 1\n{} = {}\n{}", program.sources.empty() ? "binary" : "source",
                       sources.size() == 1 ? sources.front() : toml_list(sources),
                       options.empty() ? "" : "options = " + toml_string(options) + "\n");
  }

  std::string launch_keys() const {
    std::string keys = fmt::format("global = {}\n", toml_sizes(snapshot_.global));
    if (!snapshot_.local.empty()) {
      keys += fmt::format("local = {}\n", toml_sizes(snapshot_.local));
    }
    if (std::ranges::any_of(snapshot_.offset, [](std::size_t one) { return one != 0; })) {
      keys += fmt::format("global_offset = {}\n", toml_sizes(snapshot_.offset));
    }
    keys += fmt::format("skip_checks = [\"groups\"{}]\n", may_change_inputs_ ? ", \"inputs\"" : "");
    const std::string kernel = fmt::format("kernel = {}\n", toml_string(snapshot_.kernel.name));
    Strings passed;
    for (const CapturedArgument& argument : snapshot_.arguments) {
      if (argument.is_passed) {
        passed.push_back(toml_string(argument.name));
      }
    }
    return passed.size() == snapshot_.arguments.size()
               ? kernel + keys
               : fmt::format("{}\n[[steps]]\n{}arguments = {}\n", keys, kernel, toml_list(passed));
  }

  std::string keys_of(CapturedArgument& argument) {
    switch (argument.kind) {
      case Kind::value:
        return value_keys(argument);
      case Kind::local:
        return fmt::format(
            "local = {}", form_of({.type = argument.type, .memory = {.size = argument.size}}).keys);
      case Kind::null: {
        const auto type = ElementType::named(argument.type).value_or(scalar::u8);
        return fmt::format("input = \"{}\", size = 0", type.full_name());
      }
      case Kind::sampler:
        return sampler_keys(argument);
      default:
        return memory_keys(argument);
    }
  }

  std::string memory_keys(CapturedArgument& argument) {
    const ArrayForm form = form_of(argument);
    // A test needs a result. If all the buffers are `const`, the kernel casts that away.
    const bool is_result = !is_input(argument) || (!has_results_ && !argument.memory.image);
    may_change_inputs_ = may_change_inputs_ || (!is_result && !argument.is_read_only);
    std::string keys = fmt::format("{} = {}", is_result ? "in_out" : "input", form.keys);
    keys += place_keys(argument);
    const Ranges undefined = find_undefined(argument, form.element_size);
    // What happens to be there would make equal launches differ.
    for (const auto& [first, end] : undefined) {
      std::fill_n(&argument.bytes[first * form.element_size], (end - first) * form.element_size, 0);
    }
    if (argument.bytes.find_first_not_of('\0') == std::string::npos) {
      keys += ", value = 0";
    } else {
      const std::string path = fmt::format("data/{}.bin", digest_of(argument.bytes));
      files[path] = argument.bytes;
      keys += fmt::format(", file = \"{}\", file_format = \"raw\"", path);
    }
    keys += undefined.empty() ? "" : ", undefined = " + toml_ranges(undefined);
    return keys + (is_result && form.is_untyped ? ", compare = \"any_type\"" : "");
  }

  // The first of the arguments that overlap this one, directly or through others.
  const CapturedArgument& owner_of(const CapturedArgument& argument) const {
    const auto order = [](const CapturedArgument& one) {
      return std::pair(one.memory.offset, &one);
    };
    for (const CapturedArgument& other : snapshot_.arguments) {
      if (overlap(other.memory, argument.memory) && order(other) < order(argument)) {
        return owner_of(other);
      }
    }
    return argument;
  }

  std::string place_keys(const CapturedArgument& argument) const {
    const CapturedArgument& owner = owner_of(argument);
    const auto is_laid_out_otherwise = [](const Memory& memory) {
      return memory.is_view && memory.image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER;
    };
    if (&owner == &argument) {
      return argument.memory.svm != nullptr
                 ? fmt::format(", svm_address = {}", static_cast<const void*>(argument.memory.svm))
                 : "";
    }
    if (owner.object != argument.object &&
        (is_laid_out_otherwise(owner.memory) || is_laid_out_otherwise(argument.memory))) {
      if (is_input(owner) && is_input(argument)) {
        return "";
      }
      throw std::runtime_error(fmt::format("{} and {} share memory, and one is a 2D image over it",
                                           owner.name, argument.name));
    }
    const std::size_t offset = argument.memory.offset - owner.memory.offset;
    return fmt::format(", alias = \"{}\"{}", owner.name,
                       offset == 0 ? "" : fmt::format(", offset = {}", offset));
  }

  // Returns the elements that nothing can have written, and adds a table for those that only an
  // earlier launch may have.
  Ranges find_undefined(const CapturedArgument& argument, std::size_t element_size) {
    const Memory& memory = argument.memory;
    const auto offset = static_cast<std::ptrdiff_t>(memory.offset);
    const auto lock = lock_objects();
    Ranges possible = memory.storage->unwritten;
    Ranges certain = possible;
    Strings launches;
    for (const Writer& writer : memory.storage->writers) {
      if (writer.test_file == snapshot_.test_file ||
          !overlap(memory, {memory.storage, writer.offset, writer.size})) {
        continue;
      }
      certain.remove(writer.offset, writer.offset + writer.size);
      if (writer.test_file->empty()) {
        possible.remove(writer.offset, writer.offset + writer.size);
      } else {
        add_unique(launches, fmt::format("{{ file = {}, argument = \"{}\", offset = {} }}",
                                         toml_string(*writer.test_file), writer.argument,
                                         static_cast<std::ptrdiff_t>(writer.offset) - offset));
      }
    }
    possible = possible.elements(offset, memory.size, 1);
    if (!launches.empty() && !possible.empty()) {
      unwritten_tables += fmt::format("\n[capture.unwritten.{}]\nbytes = {}\nunless_by = {}\n",
                                      argument.name, toml_ranges(possible), toml_list(launches));
    }
    return certain.elements(offset, memory.size / element_size, element_size);
  }

  Snapshot& snapshot_;
  bool has_results_ = false;
  bool may_change_inputs_ = false;  // it is legal to cast `const` away
};

}  // namespace

StoredTest store_snapshot(Snapshot& snapshot) {
  const TestFileWriter writer(snapshot);
  const std::string device = fmt::format("device = {}\ndriver = {}\n", toml_string(snapshot.device),
                                         toml_string(snapshot.driver));
  StoredTest stored = store_test(snapshot.kernel.name, writer.body + device,
                                 fmt::format("{}\n[capture]\nlaunch = {}\n{}{}", writer.body,
                                             snapshot.number, device, writer.unwritten_tables),
                                 writer.files);
  const auto lock = lock_objects();
  *snapshot.test_file = stored.name;
  return stored;
}

}  // namespace clvet::capture
