#include "suites/user/guesses.hpp"

#include "numeric/array.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

bool is_integer(const Declaration& argument) {
  const auto type = ElementType::named(argument.type);
  return !argument.is_pointer && type && !type->is_real() && type->lanes == 1 && type->size > 1;
}

// Returns the call, and the names of the variables that are assigned its result.
Strings spellings_of(Tokens body, const std::string& call) {
  Strings spellings = {call};
  for (const char* form : {"? = {} ;", "? = {} ,", "? = ( ? ) {} ;"}) {
    for (const std::size_t place : find_all(body, fmt::format(fmt::runtime(form), call))) {
      spellings.push_back(body[place]);
    }
  }
  return spellings;
}

std::size_t guess_rank(Tokens body) {
  std::size_t rank = 1;
  for (std::size_t axis = 1; axis < 3; ++axis) {
    for (const char* function : {"get_global_id", "get_group_id", "get_local_id"}) {
      rank = has(body, fmt::format("{} ( {} )", function, axis)) ? axis + 1 : rank;
    }
  }
  return rank;
}

// Returns the integer argument that appears with the global id of `axis` in one of the patterns, or
// nothing. In a pattern, {0} is the id and {1} is the argument.
std::string find_argument(const ParsedKernel& kernel, std::size_t axis, const Strings& patterns) {
  for (const std::string& id :
       spellings_of(kernel.body, fmt::format("get_global_id ( {} )", axis))) {
    for (const Declaration& argument : kernel.arguments) {
      for (const std::string& pattern : patterns) {
        if (is_integer(argument) &&
            has(kernel.body, fmt::format(fmt::runtime(pattern), id, argument.name))) {
          return argument.name;
        }
      }
    }
  }
  return {};
}

// Returns the usual names of an extent. The first names the axis if no argument does.
Strings usual_names(std::size_t rank, std::size_t axis) {
  const Strings names = {"width w cols columns nx", "height h rows ny", "depth d layers nz"};
  return split(rank == 1 ? "n count len length size num total" : names[axis], ' ');
}

std::string guess_local(const ParsedProgram& program, const ParsedKernel& kernel, std::size_t rank,
                        std::size_t axis) {
  const auto is_size = [&](const std::string& word) {
    const auto number = parse_unsigned(program.resolve(word));
    return number ? *number > 0 && std::pow(*number, rank) <= 1024
                  : contains(missing_macros(program), word);
  };
  for (const std::size_t place :
       find_all(kernel.attributes, "reqd_work_group_size ( ? , ? , ? )")) {
    return program.resolve(kernel.attributes[place + 2 + 2 * axis]);
  }
  // A tile is most often as large as the group.
  for (const char* pattern : {"local ? ? [ ?", "__local ? ? [ ?"}) {
    for (const std::size_t place : find_all(kernel.body, pattern)) {
      if (is_size(kernel.body[place + 4])) {
        return program.resolve(kernel.body[place + 4]);
      }
    }
  }
  const Strings signs = {"get_local_id", "get_local_size", "get_group_id", "get_num_groups",
                         "barrier"};
  const bool uses_group = std::ranges::find_first_of(kernel.body, signs) != kernel.body.end();
  return uses_group ? Strings{"64", "8", "4"}[rank - 1] : "";
}

bool is_built_in(std::string_view name) {
  const Strings starts = split(
      "CL M_ FLT_ DBL_ HALF_ FP_ CHAR_ SCHAR_ UCHAR_ SHRT_ USHRT_ INT_ UINT_ "
      "LONG_ ULONG_ HUGE_ MAXFLOAT INFINITY NAN NULL ATOMIC_",
      ' ');
  return std::ranges::any_of(starts, [&](const auto& start) { return name.starts_with(start); });
}

// Notes what the expression that ends at `last` does with what it names.
void note_access(Tokens body, std::size_t last, BufferUse& use) {
  std::size_t next = last + 1;
  next += next + 2 < body.size() && body[next] == "." ? 2 : 0;
  const std::string sign = next < body.size() ? body[next] : "";
  const bool updates = contains(split("+= -= *= /= %= &= |= ^= ++ --", ' '), sign);
  use.is_written = use.is_written || updates || sign == "=";
  use.is_read = use.is_read || sign != "=";
}

// The function that `place` is the last argument of, if it is.
std::string callee_at(Tokens body, std::size_t place) {
  for (std::size_t open = place; open-- > 1;) {
    if (body[open] == "(" && closing(body, open) == place + 1) {
      return body[open - 1];
    }
  }
  return {};
}

}  // namespace

std::vector<Dimension> guess_dimensions(const ParsedProgram& program, const ParsedKernel& kernel) {
  const std::size_t rank = guess_rank(kernel.body);
  std::vector<Dimension> dimensions;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Strings usual = usual_names(rank, axis);
    const Strings bounds_checks = {"{0} < {1}", "{0} >= {1}", "{0} <= {1}", "{0} > {1}"};
    Dimension dimension = {.argument = find_argument(kernel, axis, bounds_checks),
                           .local = guess_local(program, kernel, rank, axis)};
    dimension.is_guarded = !dimension.argument.empty();
    for (const Declaration& argument : kernel.arguments) {
      if (dimension.argument.empty() && is_integer(argument) &&
          contains(usual, lowercase(argument.name))) {
        dimension.argument = argument.name;
      }
    }
    if (dimension.argument.empty() && rank > 1 && axis == 0) {
      // The length of a row shows in an index such as `y * width + x`.
      dimension.argument = find_argument(kernel, 0, {"* {1} + {0} ]", "[ {0} + ? * {1} ]"});
    }
    dimension.name = dimension.argument;
    if (contains(Strings{"", "size", "check"}, lowercase(dimension.name))) {
      dimension.name = usual.front();
      while (find_named(kernel.arguments, dimension.name) != nullptr) {
        dimension.name += "_";
      }
    }
    dimensions.push_back(dimension);
  }
  return dimensions;
}

Strings missing_macros(const ParsedProgram& program) {
  const Strings not_types = split(
      "return else case const global local constant __global __local "
      "__constant restrict typedef",
      ' ');
  Strings used;
  Strings declared;
  const Strings& tokens = program.tokens;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string& word = tokens[i];
    if (!is_identifier(word) || word.front() == '_' || is_built_in(word) ||
        std::ranges::any_of(word, [](unsigned char letter) { return std::islower(letter); })) {
      continue;
    }
    const bool follows_type = is_identifier(tokens[i - 1]) && !contains(not_types, tokens[i - 1]);
    const bool is_argument = std::ranges::any_of(program.kernels, [&](const ParsedKernel& kernel) {
      return find_named(kernel.arguments, word) != nullptr;
    });
    const bool is_known = follows_type || is_argument || program.definitions.contains(word) ||
                          contains(Strings{"=", "(", "["}, tokens[i + 1]);
    add_unique(is_known ? declared : used, word);
  }
  std::erase_if(used, [&](const std::string& word) { return contains(declared, word); });
  return used;
}

BufferUse guess_use(const ParsedKernel& kernel, const std::string& pointer) {
  const Tokens body = kernel.body;
  const auto places = find_all(body, pointer);
  BufferUse use = {.at_zero = !places.empty() && find_all(body, pointer + " [ 0 ]") == places};
  for (const std::size_t place : places) {
    const std::string callee = callee_at(body, place);
    if (place + 1 < body.size() && body[place + 1] == "[" && body[place - 1] != "&") {
      note_access(body, closing(body, place + 1), use);
    } else if (callee.starts_with("vload") || callee.starts_with("vstore")) {
      (callee.starts_with("vload") ? use.is_read : use.is_written) = true;
      std::ranges::copy_if(callee, std::back_inserter(use.lanes = {}),
                           [](unsigned char letter) { return std::isdigit(letter) != 0; });
    } else {
      // The pointer is passed on, so the buffer may be both read and written.
      use.is_read = use.is_written = true;
    }
  }
  for (const std::size_t place : find_all(body, pointer + " [ ? * ?")) {
    for (const std::string& factor : {body[place + 2], body[place + 4]}) {
      use.lanes = parse_unsigned(factor) > 1U ? factor : use.lanes;
    }
  }
  use.by_data = has(body, pointer + " [ ? [");
  for (const std::string& group : spellings_of(body, "get_group_id ( 0 )")) {
    use.by_group = use.by_group || has(body, fmt::format("{} [ {} ] =", pointer, group));
  }
  return use;
}

}  // namespace clvet::user_suite
