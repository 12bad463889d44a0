// Calls one function of a work-group or a sub-group, for one type after another. A branch around a
// call would test the compiler's barriers and not the function, so every call is made, and `which`
// only says whose result to store. The host defines CALLS, with a CALL for each type.

#if defined(OF_SUB_GROUP) && defined(cl_khr_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define BALLOT_OF(bits) ((uint4)(bits) * (uint4)(1, 3, 5, 7))

uint word_of(uint4 ballot, uint index) {
  return index < 2 ? (index == 0 ? ballot.x : ballot.y) : (index == 2 ? ballot.z : ballot.w);
}

#define CALL(number, type, result_type, expression)  \
  {                                                  \
    const type x = ((global const type*)xs)[i];      \
    const result_type result = expression;           \
    if (which == number) {                           \
      ((global result_type*)results)[i] = result;    \
    }                                                \
  }

// The lowest bit of `controls` says whether a work-item is active, and the others are its y.
ATTRIBUTES kernel void collective(uint which, uint common, global const void* xs,
                                  global const uint* controls, global void* results,
                                  global uint* layout) {
  const uint size_x = get_local_size(0);
  const uint size_y = get_local_size(1);
  const uint size_z = get_local_size(2);
  const uint row = (get_group_id(0) * size_z + get_local_id(2)) * size_y + get_local_id(1);
  const uint i = row * size_x + get_local_id(0);
  const uint y = controls[i] >> 1;
#ifdef OF_SUB_GROUP
  const uint size = get_sub_group_size();
  layout[3 * i] = get_sub_group_id();
  layout[3 * i + 1] = get_sub_group_local_id();
  layout[3 * i + 2] = get_max_sub_group_size();
#endif
  // A branch around each call would be as good a test, but some compilers then never finish.
  if (IS_ACTIVE) {
    CALLS
  }
}
