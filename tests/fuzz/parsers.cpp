#include "fuzz/parsers.hpp"

#include <sys/mman.h>

#include <fstream>

#include "init/dry_run.hpp"
#include "init/starter.hpp"
#include "platform/descriptor.hpp"
#include "runner/baseline.hpp"
#include "runner/selection.hpp"
#include "suites/user/npy.hpp"
#include "suites/user/source.hpp"
#include "suites/user/table.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet::testing {
namespace {

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

// A file that needs no disk.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& text) { std::ofstream(path()) << text; }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_.get()); }

 private:
  Descriptor descriptor_{memfd_create("input", 0)};
};

std::vector<CaseId> gemm_cases() {
  return combinations({"blas", "gemm"}, {{"type", {"f32", "f64"}}, {"trans", {"nn", "nt"}}});
}

Suites small_suites() {
  const Benchmark benchmark = {
      .variants = {{"type", {"f32", "f64"}}}, .dimensions = {"M", "N"}, .ladder = {"64"}};
  return {{"blas", {{.name = "gemm", .cases = gemm_cases, .benchmark = benchmark}}},
          {"image"},
          {"color"}};
}

template <class Parse>
bool is_taken(Parse parse) {
  try {
    parse();
    return true;
  } catch (const UsageError& error) {
    require(*error.what() != '\0', "a refusal gives no cause");
    return false;
  }
}

bool takes_selector(const std::string& text) {
  const Suites suites = small_suites();
  const auto selects = [&](Mode mode) {
    return is_taken([&] {
      const Selection selection = select_cases(suites, {text}, mode);
      require(!selection.empty(), "a selector that matches nothing was taken");
      const Selector selector = Selector::parse(text);
      for (const CaseId& id : selection.front().cases) {
        require(selector.matches(id), "a case was selected that does not match");
        require(Selector::parse(id.str()).matches(id), "an id does not select itself");
      }
    });
  };
  const bool selects_checks = selects(Mode::check);
  return selects(Mode::bench) || selects_checks;
}

std::vector<bool> listed_as_failing(const Baseline& baseline) {
  std::vector<bool> listed;
  for (const CaseId& id : gemm_cases()) {
    Record record = {id, "clblast", Status::fail};
    baseline.mark({}, record);
    listed.push_back(record.is_as_expected());
  }
  return listed;
}

// Writing it again from some of the cases, as it lists them, must give a baseline that lists the
// same.
bool takes_baseline(const std::string& text) {
  const Suites suites = small_suites();
  Baseline baseline;
  if (!is_taken([&] { baseline = Baseline(suites, MemoryFile(text).path()); })) {
    return false;
  }
  const std::vector<bool> listed = listed_as_failing(baseline);
  Observations seen;
  for (std::size_t i = 0; i + 1 < listed.size(); ++i) {
    seen.add(Record{gemm_cases()[i], "clblast", listed[i] ? Status::fail : Status::pass});
  }
  const MemoryFile written(renew_baseline(suites, baseline, seen).text);
  require(listed_as_failing(Baseline(suites, written.path())) == listed,
          "a baseline changed when it was written again");
  return true;
}

bool takes_npy(const std::string& file) {
  return is_taken([&] {
    const Array array = user_suite::parse_npy(file);
    require(array.count() > 0 && array.count() == product(array.extents), "its shape is wrong");
    require(array.bytes.size() < file.size(), "it holds more than the file did");
    require(std::is_permutation(array.bytes.begin(), array.bytes.end(),
                                std::as_bytes(std::span(file)).last(array.bytes.size()).begin()),
            "it holds other bytes than the file did");
  });
}

// The whole of `init` makes hundreds of dry runs, so most texts get only the parser and one.
bool takes_kernel(const std::string& source) {
  namespace init = user_suite::init;
  constexpr std::size_t one_in = 200;
  if (std::hash<std::string>()(source) % one_in == 0) {
    is_taken([&] {
      const MemoryFile file(source);
      const auto no_device = [](const Strings&) { return std::nullopt; };
      const std::string text = init::write_starter({{file.path()}}, no_device).text;
      if (!is_taken([&] { user_suite::parse_toml("test.toml", text); })) {
        throw std::logic_error("init wrote what is not TOML:\n" + text);
      }
    });
  }
  const init::Program program = init::parse_program(user_suite::without_comments(source));
  const auto kernel = std::ranges::find_if(program.functions, &init::Function::is_kernel);
  if (kernel == program.functions.end()) {
    return false;
  }
  const std::vector<double> scalars(init::scalars_of(program, *kernel).size(), 3);
  init::dry_run(program, *kernel, {.global = {4, 1, 1}, .local = {2, 1, 1}, .scalars = scalars});
  return true;
}

}  // namespace

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     bool is_fortran, int version) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}  \n", type,
                  is_fortran ? "True" : "False", shape);
  std::string size(version == 1 ? 2 : 4, '\0');
  size[0] = static_cast<char>(header.size());
  return "\x93NUMPY" + std::string{static_cast<char>(version), '\0'} + size + header + data;
}

std::vector<Parser> parsers() {
  return {
      {"selector", takes_selector, {"blas/gemm/type=f32,f64/trans=NT", "blas/size=8x16,32/"}},
      {"baseline",
       takes_baseline,
       {"# above\r\nclvet-baseline 1\r\nfail,crash clblast blas/gemm/type=f32 # why\r\n",
        "clvet-baseline 1\n# Device: one\nflaky kernel user/a/n=1\nfail clblast blas/trans=nn\n",
        "clvet-baseline 2\ncovers blas,user\nfail clblast blas/type=f64\nran clblast blas/gemm\n"}},
      {"npy",
       takes_npy,
       {npy_file("<f4", "2, 3", std::string(24, 'a')), npy_file("|b1", "", "b"),
        npy_file(">c8", "2L, 2L", "0123456789abcdefghijklmnopqrstuv", true, 2)}},
      {"kernel",
       takes_kernel,
       {"#define N 8\ntypedef unsigned int word; /* one */\n"
        "__attribute__((reqd_work_group_size(N, 1, 1))) kernel void k(global const word* a,\n"
        "    global T* b, local float* c, int n, write_only image2d_t d, sampler_t e) {\n"
        "  local int f[N]; int i = get_global_id(0); // two\n"
        "  if (i < n) { b[get_group_id(0)] = vload4(i, a).x * SCALE; } }\n"}},
  };
}

}  // namespace clvet::testing
