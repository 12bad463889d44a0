#include "suites/blas/adapters/dialect.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Dialect dialect = {cblas_numbering, false, true, Addressed::complex_ones};

bool returns_by_address(const Routine& routine) {
  return routine.name == "dotu" || routine.name == "dotc";
}

class Cblas : public Library {
 public:
  explicit Cblas(const std::string& path)
      : library_(path, {"libopenblas.so.0", "libcblas.so.3", "libblas.so.3"}) {
    library_.get<void()>("cblas_saxpy");
  }

  LibraryInfo info() const override {
    auto* configuration = library_.find<const char*()>("openblas_get_config");
    return {library_.path(),
            configuration != nullptr ? configuration() : version_in_name(library_.path()), true};
  }

  Conventions conventions() const override {
    return {.no_status_reason = "CBLAS has no status codes"};
  }

  void prepare(const Routine& routine, const Type& type, const Case& /*context*/) override {
    function_ = require_function(library_, {"cblas_" + lowercase(typed_name(routine, type)) +
                                            (returns_by_address(routine) ? "_sub" : "")});
    // OpenBLAS has these names, but its sum adds both parts into one real number.
    if (type.is_complex && contains(Words{"sum", "max", "min"}, routine.name)) {
      throw Skip("CBLAS does not define the routine for complex numbers");
    }
  }

  Launch bind(const Call& call) override {
    auto foreign = std::make_shared<ForeignCall>();
    add_parameters(*foreign, dialect, call);
    std::byte* result = address_of(call.arguments.back());
    if (returns_by_address(call.routine)) {
      foreign->add(result);
    }
    const bool returns = call.routine.has(Parameter::result) && !returns_by_address(call.routine);
    const bool is_index = call.routine.operands.back().form == Form::index_result;
    return [=, function = function_, &real = call.type.real()] {
      if (returns && !is_index) {
        real.store(result, foreign->call_for_real(function, real));
      } else if (const int index = foreign->call(function); is_index) {
        store(result, index);
      }
      return Answer{};
    };
  }

 private:
  SharedLibrary library_;
  ForeignCall::Function* function_ = nullptr;
};

}  // namespace

std::unique_ptr<Implementation> load_cblas(const std::string& path) {
  return std::make_unique<Cblas>(path);
}

}  // namespace clvet::blas_suite
