#include "call.hpp"

#include "cl/query.hpp"

namespace clvet::python {

Call::Call(nb::handle queue, nb::handle first, const char* first_name)
    : first_(first),
      first_name_(first_name),
      on_device_(is_on_device(first, first_name)),
      queue_object_(nb::borrow(queue)) {
  if (queue.is_none() && on_device_) {
    queue_object_ = first.attr(names().queue);
    if (queue_object_.is_none()) {
      throw ArgumentError(first_name, "it has no queue, so the call needs one as queue=");
    }
    queue_ = handle_of<cl_command_queue>(queue_object_);
  } else if (queue.is_none()) {
    const nb::object address = nb::module_::import_("clvet._device").attr("default_queue")();
    queue_ = reinterpret_cast<cl_command_queue>(nb::cast<std::intptr_t>(address));
  } else if (pyopencl().queue.is_valid() && nb::isinstance(queue, pyopencl().queue)) {
    queue_ = handle_of<cl_command_queue>(queue);
  } else {
    throw ArgumentTypeError(
        "queue", "it must be a pyopencl.CommandQueue, not " + describe(queue.type(), "__name__"));
  }
}

void Call::require_kind(nb::handle array, const char* name) const {
  if (is_on_device(array, name) != on_device_) {
    throw ArgumentTypeError(name, std::string("it must be a ") +
                                      (on_device_ ? "pyopencl" : "numpy") + " array, as " +
                                      first_name_ + " is");
  }
}

Place Call::locate(nb::handle array, const char* name, Access access) {
  const nb::object events = array.attr(names().events);
  const std::size_t earlier = wait_for_.size();
  for (const nb::handle event : nb::cast<nb::list>(events)) {
    wait_for_.push_back(handle_of<cl_event>(event));
    event_owners_.push_back(nb::borrow(event));
  }
  if (access != Access::read) {
    outputs_.push_back({events, wait_for_.size() - earlier});
  }
  const nb::object data = array.attr(names().base_data);
  if (data.is_none()) {
    return {};  // pyopencl gives an empty array no buffer
  }
  if (!nb::isinstance(data, pyopencl().memory)) {
    throw ArgumentTypeError(
        name, "it must be stored in a buffer, not in " + describe(data.type(), "__name__"));
  }
  return {handle_of<cl_mem>(data), nb::cast<std::ptrdiff_t>(array.attr(names().offset))};
}

Place Call::upload(nb::handle array, const nb::object& dense, const char* name, Access access) {
  host_address(array, name, access != Access::read);
  const auto bytes = nb::cast<std::size_t>(dense.attr("nbytes"));
  if (bytes == 0) {
    return {};
  }
  void* address = host_address(dense, name, false);
  cl::Memory buffer;
  {
    const nb::gil_scoped_release release;
    const bool is_read = access != Access::write;
    buffer = cl::create<cl::Memory>(
        "clCreateBuffer", clCreateBuffer,
        cl::query<cl_context>(clGetCommandQueueInfo, queue_, CL_QUEUE_CONTEXT),
        static_cast<cl_mem_flags>(CL_MEM_READ_WRITE | (is_read ? CL_MEM_COPY_HOST_PTR : 0)), bytes,
        is_read ? address : nullptr);
  }
  transfers_.push_back({nb::borrow(array), dense, address, bytes, access, std::move(buffer)});
  return {transfers_.back().buffer.get()};
}

void Call::run(const std::function<void(const Events&)>& enqueue) {
  cl::Event done;
  {
    const nb::gil_scoped_release release;
    cl_event event = nullptr;
    enqueue({wait_for_, &event});
    done.reset(event);
    download(event);
  }
  if (on_device_) {
    record(std::move(done));
  }
  for (const Transfer& transfer : transfers_) {
    if (transfer.access != Access::read && !transfer.dense.is(transfer.array)) {
      nb::module_::import_("numpy").attr("copyto")(transfer.array, transfer.dense);
    }
  }
}

void Call::download(cl_event done) const {
  for (const Transfer& transfer : transfers_) {
    if (transfer.access != Access::read) {
      cl::check(clEnqueueReadBuffer(queue_, transfer.buffer.get(), CL_TRUE, 0, transfer.bytes,
                                    transfer.address, 1, &done, nullptr),
                "clEnqueueReadBuffer");
    }
  }
}

// The new event replaces those that it follows. Array.add_event would keep them, and block the
// caller whenever an array had more than twelve.
void Call::record(cl::Event done) const {
  const nb::object event =
      pyopencl().event_from_int_ptr(reinterpret_cast<std::intptr_t>(done.release()), false);
  for (const Output& output : outputs_) {
    nb::list replacement;
    replacement.append(event);
    if (PyList_SetSlice(output.events.ptr(), 0, static_cast<Py_ssize_t>(output.awaited),
                        replacement.ptr()) != 0) {
      throw nb::python_error();
    }
  }
}

}  // namespace clvet::python
