#include <utility>

#include "harness/c_text.hpp"
#include "suites/blas/adapters/opencl_library.hpp"
#include "suites/blas/tuning_file.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Dialect clblast_dialect = {cblas_numbering, true, false, ByAddress::none};

// CLBlast has two GEMM kernels, and changes to the second at a size of up to 1984, depending on the
// device. A check lowers that threshold, so that each variant and class of inputs meets both.
constexpr std::size_t checked_gemm_switch = 64;

class Clblast : public OpenclLibrary {
 public:
  explicit Clblast(const std::string& path)
      : OpenclLibrary(path, {"libclblast.so.1"}, "CLBlast"),
        clear_cache_(library().get<int()>("CLBlastClearCache")) {}

  ~Clblast() override {
    if (device() != nullptr) {
      clear_cache_();
    }
  }

  LibraryInfo info() const override {
    return {library().path(), version_in_name(library().path())};
  }

  Conventions conventions() const override {
    constexpr int invalid_batch_count = -2049;
    return {.negative_increments = false,
            .any_tie = true,
            .pads_real_results = true,
            .empty_statuses = {invalid_dimension, invalid_batch_count},
            .checked_operands = {"a", "b", "c", "x", "y", "z", "result"}};
  }

  void prepare(const Routine& routine, const Type& type, const Case& context) override {
    function_for(routine, type);
    // Cases come routine by routine, and the programs of all 60 would fill a worker's memory.
    if (std::exchange(latest_, &routine) != &routine) {
      clear_cache_();
    }
    if (contains(tuned_, &type)) {
      return;
    }
    if (!context.is_benchmark()) {
      // The status is ignored, so a build that takes no parameters is checked as it is.
      apply({"GemmRoutine", &type, {{"XGEMM_MIN_INDIRECT_SIZE", checked_gemm_switch}}}, type);
    }
    if (const Setting* file = find_named(context.settings, "params")) {
      for (const KernelTuning& tuning : read_tuning_file(file->value)) {
        if (tuning.type == nullptr || tuning.type == &type) {
          require_success("CLBlastOverrideParameters, for " + tuning.kernel, apply(tuning, type));
        }
      }
    }
    tuned_.push_back(&type);
  }

 private:
  void add_arguments(ForeignCall& foreign, const BlasCall& call) override {
    add_parameters(foreign, clblast_dialect, call);
    add_queue(foreign);
  }

  int apply(const KernelTuning& tuning, const Type& type) {
    std::vector<const char*> names;
    std::vector<std::size_t> values;
    Strings c_names;
    for (const auto& [name, value] : tuning.values) {
      names.push_back(name.c_str());
      values.push_back(value);
      c_names.push_back(c_string(name));
    }
    ForeignCall foreign;
    foreign.add(device()->id(), "device");
    foreign.add(tuning.kernel.c_str(), "(void*)" + c_string(tuning.kernel));
    foreign.add(clblast_precision(type));
    foreign.add(names.size());
    foreign.add(names.data(), c_list("const char*", c_names));
    foreign.add_array(values);
    return configure("CLBlastOverrideParameters", foreign);
  }

  int (*clear_cache_)();
  const Routine* latest_ = nullptr;
  std::vector<const Type*> tuned_;
};

}  // namespace

std::unique_ptr<Implementation> load_clblast(const std::string& path) {
  return std::make_unique<Clblast>(path);
}

}  // namespace clvet::blas_suite
