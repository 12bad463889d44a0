#include "blas/paths.hpp"
#include "clvet/blas_classic.hpp"
#include "suites/blas/library.hpp"
#include "suites/own/own_library.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

namespace classic = blas::classic;

blas::Slide slide_of(const blas_oracle::Slide& slide) {
  return {slide.pixels, slide.taps, slide.padding, slide.stride, slide.dilation};
}

// A copy that converts is asked for with the type of its input.
blas::Type type_of(const Type& type) {
  const Type& asked = type.inputs.size() == 1 ? type.of_operand(0) : type;
  return static_cast<blas::Type>(&asked - blas_oracle::types.data());
}

std::string routine_name(const BlasCall& call) {
  return call.type.inputs.size() == 1 ? "convert" : call.routine.name;
}

// The result points to the offsets in `call`, which must outlive it.
classic::Call translate(const BlasCall& call) {
  const Scalars& s = call.scalars;
  classic::Call c = {.layout = s.row_major ? blas::Layout::row_major : blas::Layout::column_major,
                     .side = s.on_right ? blas::Side::right : blas::Side::left,
                     .triangle = s.lower ? blas::Triangle::lower : blas::Triangle::upper,
                     .diagonal = s.unit_diagonal ? blas::Diagonal::unit : blas::Diagonal::stored,
                     .transposes = {static_cast<classic::Transpose>(s.transposes[0]),
                                    static_cast<classic::Transpose>(s.transposes[1])},
                     .m = s.m,
                     .n = s.n,
                     .k = s.k,
                     .kl = s.kl,
                     .ku = s.ku,
                     .batches = s.batches,
                     .window = {s.window.channels, slide_of(s.window.down),
                                slide_of(s.window.across), s.window.flipped},
                     .filters = s.filters,
                     .alpha = s.alphas.empty() ? 0 : s.alphas.front(),
                     .beta = s.betas.empty() ? 0 : s.betas.front(),
                     .alphas = s.alphas,
                     .betas = s.betas};
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& a = call.arguments[i];
    c.operands.at(i) = {a.buffer, call.routine.has(Parameter::alphas) ? 0 : a.offsets.front(),
                        a.stride, a.batch_stride, a.offsets};
  }
  return c;
}

std::string cpp_text(std::size_t number) {
  return std::to_string(number);
}

std::string cpp_text(Number z) {
  const auto real = [](double x) {
    return std::isfinite(x) ? fmt::format("{:a}", x) : fmt::format("atof(\"{}\")", x);
  };
  return fmt::format("{{{}, {}}}", real(z.real()), real(z.imag()));
}

std::string cpp_text(const blas::Slide& s) {
  return fmt::format("{{{}, {}, {}, {}, {}}}", s.pixels, s.taps, s.padding, s.stride, s.dilation);
}

template <class Range>
std::string cpp_list(const Range& values) {
  Strings items;
  for (const auto& value : values) {
    items.push_back(cpp_text(value));
  }
  return "{" + join(items, ", ") + "}";
}

// C++ statements that define a variable `call` which is equal to `c`.
std::string cpp_text(const classic::Call& c, const Routine& routine) {
  std::string text = fmt::format(
      "classic::Call call = {{\n    .layout = Layout({}), .side = Side({}), .triangle = "
      "Triangle({}),"
      " .diagonal = Diagonal({}),\n    .transposes = {{classic::Transpose({}), "
      "classic::Transpose({})}},\n    .m = {}, .n = {}, .k = {}, .kl = {}, .ku = {}, .batches = "
      "{},\n"
      "    .window = {{{}, {}, {}, {}}}, .filters = {},\n    .alpha = {}, .beta = {},\n"
      "    .alphas = {}, .betas = {}}};\n",
      static_cast<int>(c.layout), static_cast<int>(c.side), static_cast<int>(c.triangle),
      static_cast<int>(c.diagonal), static_cast<int>(c.transposes[0]),
      static_cast<int>(c.transposes[1]), c.m, c.n, c.k, c.kl, c.ku, c.batches, c.window.channels,
      cpp_text(c.window.down), cpp_text(c.window.across), c.window.flipped, c.filters,
      cpp_text(c.alpha), cpp_text(c.beta), cpp_list(c.alphas), cpp_list(c.betas));
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    const classic::Operand& o = c.operands.at(i);
    const std::string& name = routine.operands[i].name;
    text += fmt::format(
        "const size_t {0}_offsets[] = {1};\ncall.operands[{2}] = {{{3}, {4}, {5}, {6}, "
        "{0}_offsets}};\n",
        name, cpp_list(o.offsets), i, o.buffer != nullptr ? name + "_buffer" : "NULL", o.offset,
        o.stride, o.batch_stride);
  }
  return text;
}

class Clvet : public Library, public OwnLibrary {
 public:
  LibraryInfo info() const override { return own_info(); }
  Recipe recipe() const override { return own_recipe(); }

  void set_up(Device& device) override {
    readback_queue_ =
        cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, device.context(),
                              device.id(), cl_command_queue_properties{0});
    attach(device);
  }

  Conventions conventions() const override {
    return {.checked_operands = {"a", "b", "c", "x", "y", "z", "result"}};
  }

  void prepare(const Routine& /*routine*/, const Type& type, const Case& /*context*/) override {
    if (type.part.size == 8 && !kernels_for(device().queue())->has_doubles) {
      throw Skip("the device has no double precision");
    }
  }

  Launch bind(const BlasCall& given) override {
    const auto call = std::make_shared<BlasCall>(given);
    return [this, call, routine = classic::find_routine(routine_name(*call)),
            type = type_of(call->type), arguments = translate(*call)] {
      cl_event event = nullptr;
      try {
        routine({device().queue(), type, {.done = call->wants_event ? &event : nullptr}},
                arguments);
      } catch (const ArgumentError& error) {
        return Answer{classic::status_of(error)};
      }
      return Answer{success, cl::Event(event)};
    };
  }

  std::string c_includes() const override {
    return "#include <clvet/blas_classic.hpp>\n\nusing namespace clvet::blas;\n";
  }

  std::string c_call(const BlasCall& call) override {
    return fmt::format(
        "{}cl_event event = NULL;\nint answer = 0;\ntry {{\n"
        "  classic::find_routine(\"{}\")({{queue, Type::{}, {{.done = &event}}}}, call);\n"
        "}} catch (const clvet::ArgumentError& error) {{\n  answer = classic::status_of(error);\n"
        "}}\n(void)answer;\n",
        cpp_text(translate(call), call.routine), routine_name(call),
        blas_oracle::types.at(static_cast<std::size_t>(type_of(call.type))).name);
  }

  void finish() override { device().finish(); }
  cl_command_queue readback_queue() const override { return readback_queue_.get(); }

 private:
  void set_tuning_checks(TunableKernel& kernel, const CaseId& id,
                         const std::string& users) const override {
    kernel.checked_by = {fmt::format("blas/{}/type={}", users, id.at("type"))};
    // The checks give only two variants a size beyond the largest tiles. The first size here can be
    // loaded in whole vectors, and the second cannot.
    if (users.starts_with("gemm,")) {
      kernel.verified_by = {fmt::format(
          "blas/gemm/type={}/trans=nn,nt,tn,tt/size=776x840x392,777x841x393", id.at("type"))};
    }
  }

  cl::Queue readback_queue_;
};

}  // namespace

std::unique_ptr<Implementation> load_clvet(const std::string& /*path*/) {
  return std::make_unique<Clvet>();
}

}  // namespace clvet::blas_suite
