#include "suites/blas/libraries.hpp"

#include <fmt/core.h>

#include "harness/shared_library.hpp"
#include "suites/blas/foreign_call.hpp"

namespace clvet::blas_suite {
namespace {

// How a library numbers its enumerations.
struct Numbering {
  std::array<std::int32_t, 2> layouts;     // column-major, row-major
  std::array<std::int32_t, 3> transposes;  // none, plain, conjugate
};

constexpr Numbering cblas_numbering = {{102, 101}, {111, 112, 113}};
constexpr Numbering clblas_numbering = {{1, 0}, {0, 1, 2}};

// A library with a C function for each routine.
class ForeignLibrary : public Library {
 public:
  void set_up(Device& device) override { device_ = &device; }

 protected:
  ForeignLibrary(const std::string& path, const Words& usual_names, const Numbering& numbering)
      : library_(path, usual_names), numbering_(numbering) {}

  ForeignCall arguments(const Routine& routine, const Scalars& scalars,
                        std::span<const Argument> operands) const {
    ForeignCall call;
    std::size_t transposes_added = 0;
    std::size_t operands_added = 0;
    for (const Parameter parameter : routine.parameters) {
      switch (parameter) {
        case Parameter::layout:
          call.add(numbering_.layouts.at(static_cast<std::size_t>(scalars.layout)));
          break;
        case Parameter::transpose:
          call.add(numbering_.transposes.at(
              static_cast<std::size_t>(scalars.transposes.at(transposes_added++))));
          break;
        case Parameter::m:
          add_size(call, scalars.m);
          break;
        case Parameter::n:
          add_size(call, scalars.n);
          break;
        case Parameter::k:
          add_size(call, scalars.k);
          break;
        case Parameter::alpha:
          call.add(static_cast<float>(scalars.alpha));
          break;
        case Parameter::beta:
          call.add(static_cast<float>(scalars.beta));
          break;
        case Parameter::operand:
          add_operand(call, operands[operands_added], routine.operands[operands_added].is_vector());
          ++operands_added;
          break;
      }
    }
    return call;
  }

  virtual void add_size(ForeignCall& call, std::size_t size) const { call.add(size); }

  virtual void add_operand(ForeignCall& call, const Argument& operand, bool /*is_vector*/) const {
    call.add(operand.buffer);
    call.add(operand.offset);
    call.add(operand.stride);
  }

  // Makes a call that enqueues its work, and waits for that.
  int finish(ForeignCall& call, const std::string& function) const {
    const int status = call.call_for_status(library_.get<void()>(function));
    device_->finish();
    return status;
  }

  const SharedLibrary& library() const { return library_; }
  // Null until it is set up.
  const Device* device() const { return device_; }

 private:
  SharedLibrary library_;
  Numbering numbering_;
  Device* device_ = nullptr;
};

// For a library that cannot be asked: the numbers at the end of its file's name.
std::string version_in_name(const std::string& path) {
  const std::size_t suffix = path.rfind(".so.");
  return suffix == std::string::npos ? "" : path.substr(suffix + 4);
}

class Clblast : public ForeignLibrary {
 public:
  explicit Clblast(const std::string& path)
      : ForeignLibrary(path, {"libclblast.so.1"}, cblas_numbering),
        clear_cache_(library().get<int()>("CLBlastClearCache")) {}

  ~Clblast() override {
    if (device() != nullptr) {
      clear_cache_();
    }
  }

  LibraryInfo info() const override {
    return {library().path(), version_in_name(library().path())};
  }

  int call(const Routine& routine, const Scalars& scalars,
           std::span<const Argument> operands) override {
    ForeignCall call = arguments(routine, scalars, operands);
    cl_command_queue queue = device()->queue();
    call.add(&queue);
    call.add(nullptr);
    return finish(call, "CLBlastS" + routine.name);
  }

 private:
  int (*clear_cache_)();
};

class Clblas : public ForeignLibrary {
 public:
  explicit Clblas(const std::string& path)
      : ForeignLibrary(path, {"libclBLAS.so.2"}, clblas_numbering),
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

  void set_up(Device& device) override {
    if (const int status = library().get<int()>("clblasSetup")(); status != success) {
      throw Refusal("clblasSetup", fmt::format("status {}", status));
    }
    ForeignLibrary::set_up(device);
  }

  int call(const Routine& routine, const Scalars& scalars,
           std::span<const Argument> operands) override {
    ForeignCall call = arguments(routine, scalars, operands);
    cl_command_queue queue = device()->queue();
    call.add(1);
    call.add(&queue);
    call.add(0);
    call.add(nullptr);
    call.add(nullptr);
    return finish(call, "clblasS" + routine.name);
  }

 private:
  void add_operand(ForeignCall& call, const Argument& operand, bool is_vector) const override {
    call.add(operand.buffer);
    call.add(operand.offset);
    is_vector ? call.add(static_cast<std::int32_t>(operand.stride)) : call.add(operand.stride);
  }

  void (*tear_down_)();
};

class Cblas : public ForeignLibrary {
 public:
  explicit Cblas(const std::string& path)
      : ForeignLibrary(path, {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"},
                       cblas_numbering) {
    library().get<void()>("cblas_saxpy");
  }

  LibraryInfo info() const override {
    auto* configuration = library().find<const char*()>("openblas_get_config");
    return {library().path(),
            configuration != nullptr ? configuration() : version_in_name(library().path()), true};
  }

  bool has_status_codes() const override { return false; }

  int call(const Routine& routine, const Scalars& scalars,
           std::span<const Argument> operands) override {
    arguments(routine, scalars, operands).call(library().get<void()>("cblas_s" + routine.name));
    return success;
  }

 private:
  void add_size(ForeignCall& call, std::size_t size) const override {
    call.add(static_cast<std::int32_t>(size));
  }

  void add_operand(ForeignCall& call, const Argument& operand, bool /*is_vector*/) const override {
    call.add(operand.host + operand.offset * sizeof(float));
    add_size(call, operand.stride);
  }
};

template <class Kind>
std::unique_ptr<Implementation> load(const std::string& path) {
  return std::make_unique<Kind>(path);
}

}  // namespace

std::vector<Adapter> adapters() {
  return {{"clblast", load<Clblast>}, {"clblas", load<Clblas>}, {"cblas", load<Cblas>}};
}

}  // namespace clvet::blas_suite
