// One call of libclvet from Python: its queue, its events, and the transfers of numpy arrays.
#pragma once

#include <functional>
#include <vector>

#include "array.hpp"
#include "cl/handle.hpp"

namespace clvet::python {

enum class Access { read, write, update };

// Where an array's first element is.
struct Place {
  cl_mem buffer = nullptr;
  std::ptrdiff_t offset = 0;  // bytes
};

class Call {
 public:
  // The first array decides whether the call is on numpy or pyopencl arrays. If `queue` is None, it
  // also decides the queue: its own, or for numpy the default one.
  Call(nb::handle queue, nb::handle first, const char* first_name);

  cl_command_queue queue() const { return queue_; }
  bool on_device() const { return on_device_; }

  // Throws unless this is an array of the same kind as the first.
  void require_kind(nb::handle array, const char* name) const;

  // A new array of the same kind as the first.
  nb::object new_array(std::span<const std::size_t> sizes, const Dtype& dtype) const {
    return python::new_array(sizes, dtype, first_, on_device_ ? queue_object_.ptr() : nullptr);
  }

  // Finds a pyopencl array's buffer, and orders the call after the array's events.
  Place locate(nb::handle array, const char* name, Access access);

  // Gives a numpy array a buffer, which `run` copies back if it is written. `dense` has the array's
  // values with no gaps, and may be the array itself.
  Place upload(nb::handle array, const nb::object& dense, const char* name, Access access);

  // Runs `enqueue` without the GIL. Then it downloads the numpy arrays that were written, or gives
  // the call's event to the pyopencl arrays that were.
  void run(const std::function<void(const Events&)>& enqueue);

 private:
  struct Transfer {
    nb::object array;
    nb::object dense;
    void* address;
    std::size_t bytes;
    Access access;
    cl::Memory buffer;
  };

  struct Output {
    nb::object events;    // the array's list, which its views share
    std::size_t awaited;  // how many of them the call waits for
  };

  void download(cl_event done) const;
  void record(cl::Event done) const;

  nb::handle first_;
  const char* first_name_;
  bool on_device_;
  nb::object queue_object_;
  cl_command_queue queue_ = nullptr;
  std::vector<cl_event> wait_for_;
  // Another thread may empty an array's list of events while the GIL is released.
  std::vector<nb::object> event_owners_;
  std::vector<Output> outputs_;
  std::vector<Transfer> transfers_;
};

}  // namespace clvet::python
