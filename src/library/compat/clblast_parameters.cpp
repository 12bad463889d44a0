#include "compat/clblast_parameters.hpp"

#include "compat/clblast_call.hpp"

namespace clvet::compat {
namespace {

// The mode and the channels come first, then each field of a Slide for the height and the width.
void read_window(ClblastCall& call, ArgumentReader& in) {
  using blas::Slide;
  const auto mode = in.next<int>();
  const auto channels = in.next<std::size_t>();
  Slide down;
  Slide across;
  for (const auto field :
       {&Slide::pixels, &Slide::taps, &Slide::padding, &Slide::stride, &Slide::dilation}) {
    down.*field = in.next<std::size_t>();
    across.*field = in.next<std::size_t>();
  }
  call.window(mode, channels, down, across);
}

// Reads a parameter that begins with a buffer.
void read_operand(ClblastCall& call, ParameterKind kind, ArgumentReader& in) {
  using enum ParameterKind;
  auto* buffer = in.next<cl_mem>();
  if (kind == listed_batch) {
    const auto* offsets = in.next<const std::size_t*>();
    return call.listed_operand(buffer, offsets, in.next<std::size_t>());
  }
  const auto offset = in.next<std::size_t>();
  if (kind == real_result) {
    return call.real_result(buffer, offset);
  }
  if (kind == result || kind == complex_result || kind == index_result) {
    return call.result(buffer, offset);
  }
  const std::size_t stride = kind == strided || kind == strided_batch ? in.next<std::size_t>() : 0;
  call.operand(buffer, offset, stride, kind == strided_batch ? in.next<std::size_t>() : 0);
}

void read(ClblastCall& call, ParameterKind kind, ArgumentReader& in) {
  using enum ParameterKind;
  using blas::classic::Transpose;
  switch (kind) {
    case layout:
      return call.layout(in.next<int>());
    case side:
      return call.side(in.next<int>());
    case triangle:
      return call.triangle(in.next<int>());
    case diagonal:
      return call.diagonal(in.next<int>());
    case transpose:
      return call.transpose(in.next<int>());
    case symmetric_transpose:
      return call.transpose_as(Transpose::plain, in.next<int>());
    case hermitian_transpose:
      return call.transpose_as(Transpose::conjugate, in.next<int>());
    case m:
      return call.size(&Call::m, in.next<std::size_t>());
    case n:
      return call.size(&Call::n, in.next<std::size_t>());
    case k:
      return call.size(&Call::k, in.next<std::size_t>());
    case filters:
      return call.size(&Call::filters, in.next<std::size_t>());
    case kl:
      return call.width(&Call::kl, in.next<std::size_t>());
    case ku:
      return call.width(&Call::ku, in.next<std::size_t>());
    case bandwidth:
      return call.width(&Call::k, in.next<std::size_t>());
    case batches:
      return call.batches(in.next<std::size_t>());
    case window:
      return read_window(call, in);
    case alpha:
    case cosine:
      return call.alpha(in.element());
    case beta:
    case sine:
      return call.beta(in.element());
    case real_alpha:
      return call.alpha(in.real());
    case real_beta:
      return call.beta(in.real());
    case alphas:
      return call.alphas(in.next<const void*>());
    case betas:
      return call.betas(in.next<const void*>());
    default:
      return read_operand(call, kind, in);
  }
}

}  // namespace

int run_clblast(const Routine& routine, ArgumentReader in) noexcept {
  ClblastCall call(routine.name, in.type());
  for (const Parameter& parameter : routine.parameters) {
    read(call, parameter.kind, in);
  }
  const auto* queue = in.next<const cl_command_queue*>();
  return call.run(queue, in.next<cl_event*>());
}

}  // namespace clvet::compat
