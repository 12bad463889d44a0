#include "harness/c_text.hpp"
#include "suites/blas/adapters/dialect.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Dialect cblas_dialect = {cblas_numbering, false, true, ByAddress::complex_only};

bool returns_by_address(const Routine& routine) {
  return routine.name == "dotu" || routine.name == "dotc";
}

std::string function_name(const Routine& routine, const Type& type) {
  return "cblas_" + lowercase(typed_name(routine, type)) +
         (returns_by_address(routine) ? "_sub" : "");
}

bool returns_result(const Routine& routine) {
  return routine.has(Parameter::result) && !returns_by_address(routine);
}

void add_arguments(ForeignCall& foreign, const BlasCall& call) {
  add_parameters(foreign, cblas_dialect, call);
  if (returns_by_address(call.routine)) {
    foreign.add(address_of(call.arguments.back()),
                c_address(call.routine.operands.back(), call.arguments.back()));
  }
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
    function_ = require_function(library_, {function_name(routine, type)});
    // OpenBLAS has these names, but its sum adds both parts into one real number.
    if (type.is_complex && contains(Strings{"sum", "max", "min"}, routine.name)) {
      throw Skip("CBLAS does not define the routine for complex numbers");
    }
  }

  Launch bind(const BlasCall& call) override {
    auto foreign = std::make_shared<ForeignCall>();
    add_arguments(*foreign, call);
    std::byte* result = address_of(call.arguments.back());
    const bool returns = returns_result(call.routine);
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

  std::string c_call(const BlasCall& call) override {
    ForeignCall foreign;
    add_arguments(foreign, call);
    std::string type = "void";
    std::string keep;
    if (returns_result(call.routine)) {
      const OperandSpec& result = call.routine.operands.back();
      type = result.form == Form::index_result ? "int" : c_type_name(call.type.real());
      keep = fmt::format("*({}*)({}) = ", type, c_address(result, call.arguments.back()));
    }
    return fmt::format(
        "{}{}{};\nconst int answer = 0;\n(void)answer;\n", c_load(library_.path()), keep,
        foreign.c_expression(c_address(function_name(call.routine, call.type)), type));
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
