#include "harness/shared_library.hpp"
#include "kernels/blas/classic.hpp"
#include "kernels/blas/paths.hpp"
#include "suites/blas/library.hpp"

namespace clvet::blas_suite {
namespace {

namespace classic = blas::classic;

blas::Slide slide_of(const blas_oracle::Slide& slide) {
  return {slide.pixels, slide.taps, slide.padding, slide.stride, slide.dilation};
}

blas::Type type_of(const Type& type) {
  return static_cast<blas::Type>(std::string_view("HSDCZ").find(type.letter));
}

// It refers to the offsets in `call`.
classic::Call translate(const Call& call) {
  const Scalars& s = call.scalars;
  classic::Call c = {
      .layout = s.row_major ? blas::Layout::row_major : blas::Layout::column_major,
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
      .window = {s.window.channels, slide_of(s.window.down), slide_of(s.window.across),
                 s.window.flipped},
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

class Clvet : public Library {
 public:
  ~Clvet() override {
    if (device_ != nullptr) {
      release_kernels(device_->context());
    }
  }

  LibraryInfo info() const override { return {program_path(), CLVET_VERSION}; }

  void set_up(Device& device) override {
    onlooker_ = cl::create<cl::Queue>("clCreateCommandQueue", clCreateCommandQueue, device.context(), device.id(), cl_command_queue_properties{0});
    device_ = &device;
  }

  Conventions conventions() const override {
    return {.checked_operands = {"a", "b", "c", "x", "y", "z", "result"}};
  }

  void prepare(const Routine& /*routine*/, const Type& type, const Case& /*context*/) override {
    if (type.part_size == 8 && !kernels_for(device_->queue())->has_doubles) {
      throw Skip("the device has no double precision");
    }
  }

  Launch bind(const Call& given) override {
    const auto call = std::make_shared<Call>(given);
    return [this, call, routine = classic::find_routine(call->routine.name),
            arguments = translate(*call)] {
      cl_event event = nullptr;
      try {
        routine({device_->queue(), type_of(call->type), {.done = &event}}, arguments);
      } catch (const ArgumentError& error) {
        return Answer{classic::status_of(error)};
      }
      return Answer{success, cl::Event(event)};
    };
  }

  void finish() override { device_->finish(); }
  cl_command_queue onlooker() const override { return onlooker_.get(); }

 private:
  const Device* device_ = nullptr;
  cl::Queue onlooker_;
};

}  // namespace

std::unique_ptr<Implementation> load_clvet(const std::string& /*path*/) {
  return std::make_unique<Clvet>();
}

}  // namespace clvet::blas_suite
