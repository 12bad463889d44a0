// Each work-group copies `count` elements of type T into local memory, and then out of it. A stride
// of 0 stands for the plain copy. Each copy is made in two parts that share an event. The host
// defines T, and ROOM, the number of elements in local memory.

#define COPY(target, source, target_step, source_step)                                       \
  {                                                                                          \
    event_t event = 0;                                                                       \
    if (stride == 0) {                                                                       \
      event = async_work_group_copy(target, source, part, event);                            \
      event = async_work_group_copy(target + part, source + part, count - part, event);      \
    } else {                                                                                 \
      event = async_work_group_strided_copy(target, source, part, stride, event);            \
      event = async_work_group_strided_copy(                                                 \
          target + part * target_step, source + part * source_step, count - part, stride,    \
          event);                                                                            \
    }                                                                                        \
    wait_group_events(1, &event);                                                            \
  }

#define FOR_EACH_ELEMENT(statement)                                     \
  for (uint k = get_local_id(0); k < ROOM; k += get_local_size(0)) {    \
    statement;                                                          \
  }                                                                     \
  barrier(CLK_LOCAL_MEM_FENCE);

// A work-group has `span` elements of `inputs` and of `scattered`, and ROOM of `gathered`. The
// first of each is not part of a copy, and nor is whatever follows the last.
kernel void async_copies(uint count, uint stride, uint span, global const T* inputs,
                         global T* gathered, global T* scattered) {
  local T staged[ROOM];
  const uint part = count / 3;
  global const T* own_inputs = inputs + span * get_group_id(0);
  global T* own_gathered = gathered + ROOM * get_group_id(0);
  global T* own_scattered = scattered + span * get_group_id(0);

  FOR_EACH_ELEMENT(staged[k] = own_gathered[k])
  prefetch(own_inputs, (size_t)span);
  COPY((staged + 1), (own_inputs + 1), 1, stride)
  FOR_EACH_ELEMENT(own_gathered[k] = staged[k])

  FOR_EACH_ELEMENT(staged[k] = own_inputs[k])
  COPY((own_scattered + 1), (staged + 1), stride, 1)
}
