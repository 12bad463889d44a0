// Applies one atomic function to cells in global or local memory. The host defines:
//   T, UNSIGNED   the type, and the unsigned type of its size
//   CELL, SPACE   the type that the functions point to, and its address space
//   CASES         a `case` for each function
//   IS_FLAG       if CELL is atomic_flag

#define RELAXED memory_order_relaxed
#define BITS_OF_TYPE(type, value) as_##type(value)
#define BITS(type, value) BITS_OF_TYPE(type, value)

// It leaves in `old` what the cell held, or its complement if the call's answer contradicts that.
#define COMPARE_EXCHANGE(call, may_fail_spuriously)                   \
  {                                                                   \
    bool is_exchanged;                                                \
    int tries = 0;                                                    \
    do {                                                              \
      old = z;                                                        \
      is_exchanged = call;                                            \
    } while (may_fail_spuriously && !is_exchanged && old == z && ++tries < 10000); \
    old = is_exchanged == (old == z) ? old : ~old;                    \
  }

T apply(uint which, volatile SPACE CELL* p, T y, T z) {
  T old = 0;
  switch (which) { CASES }
  return old;
}

// `sharers` work-items in a row use one cell, the first of theirs. Each adds up what it gets back.
// With `retries`, it adds 1 by compare-and-exchange. No work-item can lose that race more often
// than there are calls, so `retries` also ends the loop where the function is broken.
kernel void atomics(uint which, uint sharers, uint rounds, uint retries, global T* cells,
                    global const T* ys, global const T* zs, global UNSIGNED* totals) {
  const uint i = get_global_id(0);
#ifdef IN_LOCAL_MEMORY
  local T own_cells[MOST_ITEMS];
  const uint own = get_local_id(0);
  own_cells[own] = cells[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile local CELL* p = (volatile local CELL*)&own_cells[own - own % sharers];
#else
  volatile global CELL* p = (volatile global CELL*)&cells[i - i % sharers];
#endif
#ifdef IS_FLAG
  // A flag's state is indeterminate until it is cleared, and a set flag may hold any value but 0.
  // So only the functions for flags turn a cell's 0 or 1 into a state, and back.
  const bool owns_flag = i % sharers == 0;
  if (owns_flag) {
    const bool starts_set = cells[i] != 0;
    atomic_flag_clear_explicit(p, RELAXED, SCOPE);
    if (starts_set) {
      atomic_flag_test_and_set_explicit(p, RELAXED, SCOPE);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
  UNSIGNED total = 0;
  T old = zs[i];
  for (uint round = 0; round < rounds; ++round) {
    T z;
    uint tries = 0;
    do {
      z = old;
      old = apply(which, p, retries > 0 ? z + 1 : ys[i], z);
    } while (old != z && tries++ < retries);
    total += BITS(UNSIGNED, old);
  }
  totals[i] = total;
#if defined(IS_FLAG)
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (owns_flag) {
    cells[i] = atomic_flag_test_and_set_explicit(p, RELAXED, SCOPE);
  }
#elif defined(IN_LOCAL_MEMORY)
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[i] = own_cells[own];
#endif
}
