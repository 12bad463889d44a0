// Frames whose planes are OpenCL images. Each such plane is copied to or from a scratch buffer on
// the device. That works for every channel order and access flag, and needs no more programs.
#include <array>
#include <vector>

#include "cl/query.hpp"
#include "color/launch.hpp"

namespace clvet::color {
namespace {

// Makes each command wait for the one before it, since the queue may run out of order.
class CommandChain {
 public:
  explicit CommandChain(std::span<const cl_event> first) : wait_for_(first.begin(), first.end()) {}

  template <class Enqueue>
  void add(Enqueue enqueue) {
    cl_event done = nullptr;
    enqueue(Events{wait_for_, &done});
    last_.reset(done);
    wait_for_ = {done};
  }

  cl::Event& last() { return last_; }

 private:
  std::vector<cl_event> wait_for_;
  cl::Event last_;
};

struct StagedPlane {
  cl_mem image;
  std::array<std::size_t, 3> region;
  Scratch scratch;
  bool is_source;
};

void copy_plane(cl_command_queue queue, const StagedPlane& plane, const Events& events) {
  constexpr std::array<std::size_t, 3> origin = {};
  const auto count = static_cast<cl_uint>(events.wait_for.size());
  const cl_event* wait_for = count == 0 ? nullptr : events.wait_for.data();
  cl_mem buffer = plane.scratch.buffer.get();
  if (plane.is_source) {
    cl::check(clEnqueueCopyImageToBuffer(queue, plane.image, buffer, origin.data(),
                                         plane.region.data(), 0, count, wait_for, events.done),
              "clEnqueueCopyImageToBuffer");
  } else {
    cl::check(clEnqueueCopyBufferToImage(queue, buffer, plane.image, 0, origin.data(),
                                         plane.region.data(), count, wait_for, events.done),
              "clEnqueueCopyBufferToImage");
  }
}

}  // namespace

void launch_with_images(cl_command_queue queue, DeviceKernels& kernels, FrameJob job,
                        const Events& events) {
  require_offsets_fit(kernels, job);
  const bool is_in_order =
      (cl::query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  std::vector<StagedPlane> staged;
  for (FrameSide* side : {&job.source, &job.target}) {
    for (std::size_t i = 0; i < side->planes.size(); ++i) {
      if (Image& plane = side->planes[i]; side->image_widths.at(i) != 0) {
        staged.push_back({plane.buffer,
                          {side->image_widths.at(i), plane.height, 1},
                          kernels.scratch.take(span_bytes(plane), queue, is_in_order),
                          side == &job.source});
        plane.buffer = staged.back().scratch.buffer.get();
      }
    }
  }
  CommandChain chain(events.wait_for);
  const auto copy_planes = [&](bool of_source) {
    for (const StagedPlane& plane : staged) {
      if (plane.is_source == of_source) {
        chain.add([&](const Events& own) { copy_plane(queue, plane, own); });
      }
    }
  };
  copy_planes(true);
  chain.add([&](const Events& own) { launch(queue, kernels, job, own); });
  copy_planes(false);
  for (StagedPlane& plane : staged) {
    kernels.scratch.give_back(std::move(plane.scratch), queue, chain.last().get());
  }
  if (events.done != nullptr) {
    *events.done = chain.last().release();
  }
}

}  // namespace clvet::color
