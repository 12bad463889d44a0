#include "suites/blas/adapters/opencl_library.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Dialect clblas_dialect = {
    {{{1, 0}}, {0, 1}, {0, 1}, {1, 0}, {0, 1, 2}}, true, true, ByAddress::none};

// The elements of scratch memory that clBLAS.h asks for; none if the routine takes no such buffer.
std::optional<std::size_t> scratch_length(const BlasCall& call) {
  const Routine& routine = call.routine;
  const std::size_t n = std::max<std::size_t>(call.scalars.n, 1);
  if (routine.has(Parameter::result)) {
    return routine.name == "nrm2" || routine.name == "amax" ? 2 * n : n;
  }
  if (routine.level == Level::matrix_vector && routine.has(Parameter::diagonal) &&
      !routine.is_solve()) {
    return 1 + (n - 1) * std::abs(call.arguments.back().stride);
  }
  return std::nullopt;
}

class Clblas : public OpenclLibrary {
 public:
  explicit Clblas(const std::string& path)
      : OpenclLibrary(path, {"libclBLAS.so.2"}, "clblas"),
        tear_down_(library().get<void()>("clblasTeardown")) {}

  ~Clblas() override {
    if (device() != nullptr) {
      tear_down_();
    }
  }

  LibraryInfo info() const override {
    std::array<cl_uint, 3> version{};
    library().get<int(cl_uint*, cl_uint*, cl_uint*)>("clblasGetVersion")(&version[0], &version[1],
                                                                         &version[2]);
    return {library().path(), fmt::format("{}.{}.{}", version[0], version[1], version[2])};
  }

  Conventions conventions() const override {
    return {.first_index = 1,
            .empty_statuses = {invalid_dimension, CL_INVALID_VALUE},
            .checked_operands = {"a", "b", "c", "x", "y"},
            .no_status_reason = "clBLAS has no status code for this argument"};
  }

  void set_up(Device& device) override {
    ForeignCall nothing;
    require_success("clblasSetup", configure("clblasSetup", nothing));
    OpenclLibrary::set_up(device);
  }

  void prepare(const Routine& routine, const Type& type, const Case& /*context*/) override {
    function_for(routine, type);
    if (type.part.size == 8 && !device()->has_extension("cl_khr_fp64")) {
      throw Skip(no_double);
    }
  }

 private:
  void add_arguments(ForeignCall& foreign, const BlasCall& call) override {
    add_parameters(foreign, clblas_dialect, call);
    if (const auto length = scratch_length(call)) {
      const std::size_t size = *length * call.type.size();
      scratch_ = device()->allocate(size);
      foreign.add(scratch_.get(), fmt::format("clCreateBuffer(context, 0, {}, NULL, NULL)", size));
    }
    // One queue follows, and an empty wait list.
    foreign.add(1);
    add_queue(foreign);
    foreign.add(0);
    foreign.add(nullptr);
  }

  void (*tear_down_)();
  cl::Memory scratch_;
};

}  // namespace

std::unique_ptr<Implementation> load_clblas(const std::string& path) {
  return std::make_unique<Clblas>(path);
}

}  // namespace clvet::blas_suite
