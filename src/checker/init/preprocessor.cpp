#include "init/preprocessor.hpp"

extern "C" {
#include <mcpp_lib.h>
}

#include <filesystem>
#include <functional>

#include "platform/child.hpp"
#include "platform/subprocess.hpp"
#include "record/results_file.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::user_suite::init {
namespace {

namespace fs = std::filesystem;

// mcpp lacks these tests of Clang's, and the code that they guard has a fallback.
constexpr std::string_view feature_tests =
    "#define __has_builtin(x) 0\n#define __has_attribute(x) 0\n#define __has_feature(x) 0\n"
    "#define __has_extension(x) 0\n#define __has_include(x) 0\n"
    "#define __kernel_exec(x, type) kernel\n#define kernel_exec(x, type) kernel\n";

std::string definition_of(const std::string& macro) {
  const std::size_t equals = macro.find('=');
  return fmt::format("#undef {}\n#define {} {}\n", macro.substr(0, word_length(macro)),
                     macro.substr(0, equals),
                     equals == std::string::npos ? "1" : macro.substr(equals + 1));
}

// Its other complaints are about extensions of C, which the device's compiler may well take.
Strings errors_in(const std::string& log) {
  Strings errors;
  for (const std::string& line : split(log, '\n')) {
    for (const char* start : {"#error", "Can't open include file"}) {
      if (const std::size_t at = line.find(fmt::format("error: {}", start));
          at != std::string::npos) {
        add_unique(errors, trim(line.substr(line.find(start, at))));
      }
    }
  }
  return errors;
}

// The words of each.
std::vector<Strings> directives_in(const std::string& text) {
  std::vector<Strings> directives;
  for (const std::string& line : split(without_comments(replace_all(text, "\\\n", " ")), '\n')) {
    if (trim(line).starts_with('#') && !words_in(line).empty()) {
      directives.push_back(words_in(line));
    }
  }
  return directives;
}

// Calls `visit` with each #define's name and the names in the conditions around it, and with no
// name for each condition.
void scan_directives(const Sources& sources,
                     const std::function<void(const std::string&, const Strings&)>& visit) {
  for (const SourceFile& file : sources.files) {
    std::vector<Strings> open;
    for (Strings& words : directives_in(file.text)) {
      const std::string directive = words.front();
      if (directive.starts_with("if") || (directive == "elif" && !open.empty())) {
        std::erase_if(words, [&](const std::string& word) {
          return word == directive || word == "defined" || !is_identifier(word);
        });
        std::ranges::copy(
            words, std::back_inserter(directive == "elif" ? open.back() : open.emplace_back()));
        visit("", words);
      } else if (directive == "endif" && !open.empty()) {
        open.pop_back();
      } else if (directive == "define" && words.size() > 1) {
        visit(words[1], open.empty() ? Strings() : open.back());
      }
    }
  }
}

}  // namespace

Preprocessed preprocess(const Sources& sources, const Strings& folders, const Strings& macros) {
  const TemporaryFolder folder;
  const std::string input = folder.path() / "clvet_input";
  const std::string output = folder.path() / "clvet_output";
  std::string text(feature_tests);
  for (const std::string& macro : macros) {
    text += definition_of(macro);
  }
  Strings words = {"mcpp", "-P", "-N", "-j", "-W0", "-V199901L", "-eutf8", "-I-"};
  for (const SourceFile& root : sources.roots) {
    text += root.text;
    words.push_back("-I" + fs::absolute(root.path).parent_path().string());
  }
  for (const std::string& path : folders) {
    words.push_back("-I" + fs::absolute(path).string());
  }
  words.insert(words.end(), {"-I" + fs::current_path().string(), input, output});
  write_file(input, text);
  // mcpp keeps its state in globals, and a few macros can expand without end.
  constexpr unsigned seconds = 20;
  const ProgramEnd end = run_forked(
      seconds, [&] { mcpp_lib_main(static_cast<int>(words.size()), pointers_to(words).data()); });
  if (!end.failure.empty() || end.output.find("fatal error:") != std::string::npos) {
    throw UsageError(fmt::format("'{}' cannot be preprocessed: mcpp {}\n{}",
                                 sources.roots.back().path,
                                 end.failure.empty() ? "gave up" : end.failure,
                                 replace_all(end.output, input, "the program")));
  }
  return {read_bytes(output, 4 * most_text_mebibytes), errors_in(end.output)};
}

Strings usual_macros() {
  return split(
      "__OPENCL_VERSION__=120 __OPENCL_C_VERSION__=120 CL_VERSION_1_0=100 CL_VERSION_1_1=110 "
      "CL_VERSION_1_2=120 __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ cl_khr_fp64 "
      "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
      "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
      "cl_khr_local_int32_extended_atomics",
      ' ');
}

Strings tested_macros(const Sources& sources) {
  Strings names;
  scan_directives(sources, [&](const std::string& defined, const Strings& tested) {
    for (const std::string& name : defined.empty() ? tested : Strings()) {
      add_unique(names, name);
    }
  });
  return names;
}

Strings macros_guarding(const Sources& sources, const std::string& macro) {
  Strings names;
  scan_directives(sources, [&](const std::string& defined, const Strings& tested) {
    for (const std::string& name : defined == macro ? tested : Strings()) {
      add_unique(names, name);
    }
  });
  return names;
}

Strings defined_macros(const Sources& sources) {
  Strings names;
  scan_directives(sources,
                  [&](const std::string& defined, const Strings&) { names.push_back(defined); });
  return names;
}

}  // namespace clvet::user_suite::init
