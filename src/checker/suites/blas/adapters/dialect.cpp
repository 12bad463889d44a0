#include "suites/blas/adapters/dialect.hpp"

#include <cctype>

#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

class Speller {
 public:
  Speller(ForeignCall& foreign, const Dialect& dialect, const BlasCall& call)
      : foreign_(foreign), dialect_(dialect), call_(call) {}

  void add(Parameter parameter) {
    using enum Parameter;
    const Numbering& numbering = dialect_.numbering;
    const Scalars& s = call_.scalars;
    switch (parameter) {
      case layout:
        return numbering.layouts ? add_choice(*numbering.layouts, s.row_major) : void();
      case side:
        return add_choice(numbering.sides, s.on_right);
      case triangle:
        return add_choice(numbering.triangles, s.lower);
      case diagonal:
        return add_choice(numbering.diagonals, s.unit_diagonal);
      case transpose:
        return foreign_.add(
            numbering.transposes.at(static_cast<std::size_t>(s.transposes.at(transposes_++))));
      case m:
        return add_size(s.m);
      case n:
        return add_size(s.n);
      case k:
      case bandwidth:
        return add_size(s.k);
      case kl:
        return add_size(s.kl);
      case ku:
        return add_size(s.ku);
      case window:
        return add_window(s.window);
      case filters:
        return add_size(s.filters);
      case batches:
        return add_size(s.batches);
      case alpha:
      case factor:
      case cosine:
        return add_scalar(call_.type, s.alphas.front());
      case real_alpha:
        return add_scalar(call_.type.real(), s.alphas.front());
      case alphas:
        return add_addressed(call_.type, s.alphas);
      case beta:
      case sine:
        return add_scalar(call_.type, s.betas.front());
      case real_beta:
        return add_scalar(call_.type.real(), s.betas.front());
      case betas:
        return add_addressed(call_.type, s.betas);
      case operand:
        return add_operand(operands_++);
      case result:
        return dialect_.takes_buffers ? add_operand(call_.arguments.size() - 1) : void();
    }
  }

 private:
  void add_choice(const std::array<std::int32_t, 2>& codes, bool second) {
    foreign_.add(codes.at(second ? 1 : 0));
  }

  void add_size(std::size_t size) {
    dialect_.takes_buffers ? foreign_.add(size) : foreign_.add(static_cast<std::int32_t>(size));
  }

  void add_window(const blas_oracle::Window& window) {
    using blas_oracle::Slide;
    add_choice({151, 152}, window.flipped);
    add_size(window.channels);
    for (const auto field :
         {&Slide::pixels, &Slide::taps, &Slide::padding, &Slide::stride, &Slide::dilation}) {
      add_size(window.down.*field);
      add_size(window.across.*field);
    }
  }

  void add_addressed(const Type& type, const std::vector<Number>& values) {
    Bytes bytes(values.size() * type.size());
    Strings items;
    for (std::size_t i = 0; i < values.size(); ++i) {
      type.store(&bytes[i * type.size()], values[i]);
      items.push_back(c_initializer(type, values[i]));
    }
    foreign_.add_copy(std::move(bytes), c_list(c_type_name(type), items));
  }

  void add_scalar(const Type& type, Number value) {
    const bool addressed = dialect_.scalars == Addressed::all ||
                           (dialect_.scalars == Addressed::complex_ones && type.is_complex);
    addressed ? add_addressed(type, {value}) : foreign_.add_value(type, value);
  }

  void add_place(const OperandSpec& spec, const Argument& argument) {
    if (!dialect_.takes_buffers) {
      // The y1 of rotmg is a scalar like any other, to a library that takes those by value.
      const bool by_value = call_.routine.level == Level::scalars && spec.role == Role::input &&
                            dialect_.scalars != Addressed::all;
      return by_value ? foreign_.add_value(call_.type, call_.type.load(address_of(argument)))
                      : foreign_.add(address_of(argument), c_address(spec, argument));
    }
    foreign_.add(argument.buffer, argument.buffer != nullptr ? spec.name + "_buffer" : "NULL");
    if (call_.routine.has(Parameter::alphas)) {
      const auto bytes = std::as_bytes(std::span(argument.offsets));
      Strings items;
      for (const std::size_t offset : argument.offsets) {
        items.push_back(std::to_string(offset));
      }
      foreign_.add_copy({bytes.begin(), bytes.end()}, c_list("size_t", items));
    } else {
      foreign_.add(argument.offsets.front());
    }
  }

  void add_operand(std::size_t index) {
    const OperandSpec& spec = call_.routine.operands[index];
    const Argument& argument = call_.arguments[index];
    add_place(spec, argument);
    if (spec.form == Form::vector && dialect_.int_increments) {
      foreign_.add(static_cast<std::int32_t>(argument.stride));
    } else if (spec.form == Form::vector || spec.form == Form::dense || spec.form == Form::band) {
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
  Speller speller(foreign, dialect, call);
  for (const Parameter parameter : call.routine.parameters) {
    speller.add(parameter);
  }
}

std::string c_list(const std::string& type, const Strings& items) {
  // Unlike a plain compound literal, this is C++ as well.
  return fmt::format("__extension__({{ static {} list[] = {{{}}}; list; }})", type,
                     join(items, ", "));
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

std::string version_in_name(const std::string& path) {
  const std::size_t suffix = path.rfind(".so.");
  return suffix == std::string::npos ? "" : path.substr(suffix + 4);
}

}  // namespace clvet::blas_suite
