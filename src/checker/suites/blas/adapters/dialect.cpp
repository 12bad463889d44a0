#include "suites/blas/adapters/dialect.hpp"

#include <cctype>

#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

class ArgumentWriter {
 public:
  ArgumentWriter(ForeignCall& foreign, const Dialect& dialect, const BlasCall& call)
      : foreign_(foreign), dialect_(dialect), call_(call) {}

  void add(Parameter parameter) {
    using enum Parameter;
    const Numbering& numbering = dialect_.numbering;
    const Scalars& s = call_.scalars;
    switch (parameter) {
      case layout:
        return numbering.layouts ? foreign_.add(numbering.layouts->at(s.row_major)) : void();
      case side:
        return foreign_.add(numbering.sides.at(s.on_right));
      case triangle:
        return foreign_.add(numbering.triangles.at(s.lower));
      case diagonal:
        return foreign_.add(numbering.diagonals.at(s.unit_diagonal));
      case transpose:
        return foreign_.add(
            numbering.transposes.at(static_cast<std::size_t>(s.transposes.at(transposes_++))));
      case window:
        return add_window(s.window);
      case operand:
        return add_operand(operands_++);
      case result:
        return dialect_.takes_buffers ? add_operand(call_.arguments.size() - 1) : void();
      default:
        return add_number(*find_number(parameter));
    }
  }

 private:
  void add_size(std::size_t size) {
    dialect_.takes_buffers ? foreign_.add(size) : foreign_.add(static_cast<std::int32_t>(size));
  }

  void add_window(const blas_oracle::Window& window) {
    using blas_oracle::Slide;
    foreign_.add(window.flipped ? 152 : 151);  // CLBlast's KernelMode
    add_size(window.channels);
    for (const auto field :
         {&Slide::pixels, &Slide::taps, &Slide::padding, &Slide::stride, &Slide::dilation}) {
      add_size(window.down.*field);
      add_size(window.across.*field);
    }
  }

  void add_number(const NumberParameter& number) {
    if (number.size != nullptr) {
      return add_size(call_.scalars.*number.size);
    }
    const bool is_real =
        number.parameter == Parameter::real_alpha || number.parameter == Parameter::real_beta;
    const Type& type = is_real ? call_.type.real() : call_.type;
    const std::span values = call_.scalars.*number.values;
    if (number.is_array() || dialect_.scalars == ByAddress::all ||
        (dialect_.scalars == ByAddress::complex_only && type.is_complex)) {
      return foreign_.add_array(type, number.is_array() ? values : values.first(1));
    }
    foreign_.add_value(type, values.front());
  }

  void add_location(const OperandSpec& spec, const Argument& argument) {
    if (!dialect_.takes_buffers) {
      // A library that takes scalars by value takes rotmg's input y1 by value too.
      const bool by_value = call_.routine.level == Level::scalars && spec.role == Role::input &&
                            dialect_.scalars != ByAddress::all;
      return by_value ? foreign_.add_value(call_.type, call_.type.load(address_of(argument)))
                      : foreign_.add(address_of(argument), c_address(spec, argument));
    }
    foreign_.add(argument.buffer, argument.buffer != nullptr ? spec.name + "_buffer" : "NULL");
    if (call_.routine.has(Parameter::alphas)) {
      foreign_.add_array(argument.offsets);
    } else {
      foreign_.add(argument.offsets.front());
    }
  }

  void add_operand(std::size_t index) {
    const OperandSpec& spec = call_.routine.operands[index];
    const Argument& argument = call_.arguments[index];
    add_location(spec, argument);
    // Only cuBLAS has a mixed routine. It takes a cudaDataType_t after each address.
    if (call_.type.is_mixed()) {
      constexpr std::int32_t cuda_r_32f = 0;
      constexpr std::int32_t cuda_r_16f = 2;
      foreign_.add(argument.element_size == 2 ? cuda_r_16f : cuda_r_32f);
    }
    if (spec.form == Form::vector && dialect_.int_increments) {
      foreign_.add(static_cast<std::int32_t>(argument.stride));
    } else if (has_stride(spec.form)) {
      add_size(argument.stride);
    }
    if (spec.form == Form::dense && call_.routine.has(Parameter::batches) &&
        !call_.routine.has(Parameter::alphas)) {
      foreign_.add(argument.batch_stride);
    }
  }

  ForeignCall& foreign_;
  const Dialect& dialect_;
  const BlasCall& call_;
  std::size_t transposes_ = 0;
  std::size_t operands_ = 0;
};

}  // namespace

void add_parameters(ForeignCall& foreign, const Dialect& dialect, const BlasCall& call) {
  ArgumentWriter writer(foreign, dialect, call);
  for (const Parameter parameter : call.routine.parameters) {
    writer.add(parameter);
  }
}

std::byte* address_of(const Argument& argument) {
  return argument.address + argument.offsets.front() * argument.element_size;
}

std::string c_address(const std::string& function) {
  return fmt::format("dlsym(library, \"{}\")", function);
}

std::string c_address(const OperandSpec& spec, const Argument& argument) {
  return fmt::format("(char*){} + {}", spec.name, argument.offsets.front() * argument.element_size);
}

std::string typed_name(const Routine& routine, const Type& type) {
  if (type.is_mixed()) {
    throw Skip("the library does not have the routine in this type");
  }
  const Form last = routine.operands.back().form;
  std::string name = {type.letter};
  if (last == Form::index_result) {
    name = "i" + name;
  } else if (type.is_complex && (last == Form::real_result || routine.name == "sum")) {
    name = type.real().letter + lowercase(name);
  }
  Strings words = split(routine.name, '_');
  for (std::size_t i = 1; i < words.size(); ++i) {
    words[i][0] = static_cast<char>(std::toupper(words[i][0]));
  }
  return name + join(words, "");
}

ForeignCall::Function* require_function(const SharedLibrary& library, const Strings& names) {
  for (const std::string& name : names) {
    if (auto* function = library.find<ForeignCall::Function>(name)) {
      return function;
    }
  }
  throw Skip("the library does not have the routine in this type");
}

void require_success(const std::string& function, int status) {
  if (status != success) {
    throw Refusal(function, fmt::format("status {}", status));
  }
}

std::string version_in_name(const std::string& path) {
  const std::size_t suffix = path.rfind(".so.");
  return suffix == std::string::npos ? "" : path.substr(suffix + 4);
}

}  // namespace clvet::blas_suite
