// Numbers, and runs of them, for every BLAS program. The host defines:
//   PART_BYTES  2, 4 or 8: the size of a stored real
//   PARTS       1, or 2 for a complex type
//   WIDTH       the reals in a run: what one instruction loads or multiplies
//   GROUP       the work-items in a group; 1 on a CPU, where the same loops then run in sequence
//   ALIGNED     1 if every run of every operand is contiguous and lies at a multiple of its size
//   WHOLE_NUMBERS  1 if every complex number does
//   INDEX_BITS  64, or 32 on a device that has no 64-bit integers

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLL _Pragma("unroll")

#if PART_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define WHOLE long
#define LARGEST DBL_MAX
#else
#define REAL float
#define WHOLE int
#define LARGEST FLT_MAX
#endif

// Halves are only loaded and stored, which needs no extension.
#if PART_BYTES == 2
#define Part half
#else
#define Part REAL
#endif

#if INDEX_BITS == 64
typedef long Index;
#define LARGEST_INDEX LONG_MAX
#else
typedef int Index;
#define LARGEST_INDEX INT_MAX
#endif

typedef REAL Real;
typedef JOIN(REAL, 2) Scalar;  // alpha or beta, whatever the type
typedef JOIN(REAL, WIDTH) Run;
typedef JOIN(WHOLE, WIDTH) Mask;

#if PARTS == 2
typedef JOIN(REAL, 2) Number;
#define NUMBER(scalar) (scalar)
#define REAL_PART(number) (number).x
#else
typedef Real Number;
#define NUMBER(scalar) (scalar).x
#define REAL_PART(number) (number)
#endif

#define LANES (WIDTH / PARTS)

typedef union {
  Run run;
  Number lanes[LANES];
  Real reals[WIDTH];
} Lanes;

// A GPU keeps an array in registers only if its loops are unrolled. A CPU would compile longer.
#if GROUP > 1
#define UNROLL_ON_GPU UNROLL
#define ITEM ((int)get_local_id(0))
#define BARRIER(flags) barrier(flags)
#else
#define UNROLL_ON_GPU _Pragma("nounroll")
#define ITEM 0
#define BARRIER(flags)
#endif

// The host's descriptions of operands. Their numbers count elements.

typedef struct {
  Index first;
  Index step;
  Index conjugate;
} Vector;

// Stored by columns. Column j holds the rows from j - above to j + below.
typedef struct {
  Index first;
  Index step;
  Index growth;  // of the step from one column to the next: 1 or -1 when packed
  Index rows;
  Index columns;
  Index below;
  Index above;
} Matrix;

// Dense, in either layout.
typedef struct {
  Index first;
  Index row_step;
  Index column_step;
  Index conjugate;
} Dense;

// One problem of a batch.
typedef struct {
  Index offsets[4];
  Scalar alpha;
  Scalar beta;
} Member;

// Where row 0 of column j is, or would be.
INLINE Index column_start(Matrix a, Index j) {
#if INDEX_BITS == 64
  return a.first + j * a.step + a.growth * (j * (j - 1) / 2);
#else
  // The square of j fits only where the matrix is packed.
  return a.first + j * a.step + a.growth * j * (j - 1) / 2;
#endif
}

// Arithmetic

INLINE bool is_zero(Scalar s) {
  return s.x == 0 && s.y == 0;
}

#if PARTS == 2

INLINE Run times_i(Run a) {
  Run result;
  result.even = -a.odd;
  result.odd = a.even;
  return result;
}

INLINE Number times(Number a, Number b) {
  return a * b.x + (Number)(-a.y, a.x) * b.y;
}

INLINE Run run_times(Run a, Number b) {
  return a * b.x + times_i(a) * b.y;
}

INLINE Run run_times_run(Run a, Run b) {
  Run real = b;
  Run imaginary = b;
  real.odd = b.even;
  imaginary.even = b.odd;
  return a * real + times_i(a) * imaginary;
}

INLINE Number conjugate_if(Number a, bool wanted) {
  return (Number)(a.x, wanted ? -a.y : a.y);
}

INLINE Run conjugate_run_if(Run a, bool wanted) {
  Run signs = 1;
  signs.odd = wanted ? -1 : 1;
  return a * signs;
}

// A real factor must not carry a NaN from one part to the other.
INLINE Number scaled(Number a, Scalar s) {
  return s.y == 0 ? a * s.x : times(a, s);
}

INLINE Run scaled_run(Run a, Scalar s) {
  return s.y == 0 ? a * s.x : run_times(a, s);
}

INLINE Number from_real(Real a) {
  return (Number)(a, 0);
}

#else

#define times(a, b) ((a) * (b))
#define run_times(a, b) ((a) * (b))
#define run_times_run(a, b) ((a) * (b))
#define conjugate_if(a, wanted) (a)
#define conjugate_run_if(a, wanted) (a)
#define scaled(a, s) ((a) * (s).x)
#define scaled_run(a, s) ((a) * (s).x)
#define from_real(a) (a)

#endif

#define COUNT_TO_2 0, 1
#define COUNT_TO_4 COUNT_TO_2, 2, 3
#define COUNT_TO_8 COUNT_TO_4, 4, 5, 6, 7
#define COUNT_TO_16 COUNT_TO_8, 8, 9, 10, 11, 12, 13, 14, 15
#define PLACES ((Mask)(JOIN(COUNT_TO_, WIDTH)))

// Zero outside the lanes from `first` to before `end`.
INLINE Run keep(Run a, int first, int end) {
  return select((Run)0, a, (PLACES >= (Mask)(first * PARTS)) & (PLACES < (Mask)(end * PARTS)));
}

// For the diagonal of a Hermitian matrix. `lane` may lie outside the run.
INLINE Run with_real_lane(Run a, int lane) {
  return PARTS == 2 ? select(a, (Run)0, PLACES == (Mask)(2 * lane + 1)) : a;
}

INLINE Number sum_of_lanes(Run a) {
  const Lanes all = {a};
  Number sum = all.lanes[0];
  UNROLL for (int lane = 1; lane < LANES; ++lane) {
    sum += all.lanes[lane];
  }
  return sum;
}

// Transposes a square of numbers: each round moves one bit from the row's index to the column's.
// For a CPU's vector registers only.
INLINE void transpose(Run* runs) {
#if LANES > 1 && GROUP == 1
#if PARTS == 1
#define EVEN(run) (run).even
#define ODD(run) (run).odd
#elif WIDTH == 4
#define EVEN(run) (run).s01
#define ODD(run) (run).s23
#elif WIDTH == 8
#define EVEN(run) (run).s0145
#define ODD(run) (run).s2367
#else
#define EVEN(run) (run).s014589cd
#define ODD(run) (run).s2367abef
#endif
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    Run next[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      next[i] = (Run)(EVEN(runs[2 * i]), EVEN(runs[2 * i + 1]));
      next[i + LANES / 2] = (Run)(ODD(runs[2 * i]), ODD(runs[2 * i + 1]));
    }
    UNROLL for (int i = 0; i < LANES; ++i) {
      runs[i] = next[i];
    }
  }
#endif
}

// The lane that index `i` has in a run that begins at `first`, or just past that end of the run.
INLINE int lane_of(Index i, Index first) {
  return (int)clamp(i - first, (Index)-1, (Index)LANES);
}

// Memory

#if PART_BYTES == 2
#define load_real(memory, i) vload_half(0, (memory) + (i))
#define store_real(value, memory, i) vstore_half_rte(value, 0, (memory) + (i))
#else
#define load_real(memory, i) (memory)[i]
#define store_real(value, memory, i) (memory)[i] = (value)
#endif

#if PART_BYTES == 2 && (ALIGNED || GROUP == 1)
// A run moves as words: NVIDIA's vloada_half and vstorea_half move one half at a time, and PoCL's
// vstore_half can fault at an address that is not a multiple of 16.
#if !ALIGNED
typedef JOIN(ushort, WIDTH) Words;
#elif WIDTH == 8
typedef uint4 Words;
#else
typedef uint2 Words;
#endif

INLINE Run widened(Words words) {
  return JOIN(vload_half, WIDTH)(0, (const half*)&words);
}

INLINE Words narrowed(Run run) {
  Words words;
  JOIN(JOIN(vstore_half, WIDTH), _rte)(run, 0, (half*)&words);
  return words;
}
#endif

#if PART_BYTES == 2 && ALIGNED
#define LOAD_RUN(address) widened(*(global const Words*)(address))
#define STORE_RUN(run, address) *(global Words*)(address) = narrowed(run)
#elif PART_BYTES == 2 && GROUP == 1
#define LOAD_RUN(address) widened(JOIN(vload, WIDTH)(0, (global const ushort*)(address)))
#define STORE_RUN(run, address) JOIN(vstore, WIDTH)(narrowed(run), 0, (global ushort*)(address))
#elif PART_BYTES == 2
#define LOAD_RUN(address) JOIN(vload_half, WIDTH)(0, address)
#define STORE_RUN(run, address) JOIN(JOIN(vstore_half, WIDTH), _rte)(run, 0, address)
#elif ALIGNED
#define LOAD_RUN(address) *(global const Run*)(address)
#define STORE_RUN(run, address) *(global Run*)(address) = (run)
#else
#define LOAD_RUN(address) JOIN(vload, WIDTH)(0, address)
#define STORE_RUN(run, address) JOIN(vstore, WIDTH)(run, 0, address)
#endif

INLINE Number load(global const Part* memory, Index i) {
#if PARTS == 2 && WHOLE_NUMBERS
  return ((global const Number*)memory)[i];
#elif PARTS == 2
  return vload2(0, memory + 2 * i);
#else
  return load_real(memory, i);
#endif
}

INLINE void store(Number value, global Part* memory, Index i) {
#if PARTS == 2 && WHOLE_NUMBERS
  ((global Number*)memory)[i] = value;
#elif PARTS == 2
  vstore2(value, 0, memory + 2 * i);
#else
  store_real(value, memory, i);
#endif
}

INLINE Run load_run(global const Part* memory, Index i) {
  return LOAD_RUN(memory + i * PARTS);
}

INLINE void store_run(Run run, global Part* memory, Index i) {
  STORE_RUN(run, memory + i * PARTS);
}

// These two touch only the lanes from `first` to before `end`. The others load as zero.
INLINE Run gather(global const Part* memory, Index i, Index step, int first, int end) {
  Lanes all = {(Run)0};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    if (lane >= first && lane < end) {
      all.lanes[lane] = load(memory, i + lane * step);
    }
  }
  return all.run;
}

INLINE void scatter(Run run, global Part* memory, Index i, Index step, int first, int end) {
  const Lanes all = {run};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    if (lane >= first && lane < end) {
      store(all.lanes[lane], memory, i + lane * step);
    }
  }
}

INLINE bool is_contiguous(Vector v) {
  return ALIGNED || v.step == 1;
}

INLINE Number element(global const Part* memory, Vector v, Index i) {
  return conjugate_if(load(memory, v.first + i * v.step), v.conjugate);
}

// The run of a vector that begins at its element i, and has `count` lanes.
INLINE Run read_run(global const Part* memory, Vector v, Index i, int count) {
  const Run run = count == LANES && is_contiguous(v)
                      ? load_run(memory, v.first + i)
                      : gather(memory, v.first + i * v.step, v.step, 0, count);
  return conjugate_run_if(run, v.conjugate);
}

INLINE void write_run(Run run, global Part* memory, Vector v, Index i, int count) {
  if (count == LANES && is_contiguous(v)) {
    store_run(run, memory, v.first + i);
  } else {
    scatter(run, memory, v.first + i * v.step, v.step, 0, count);
  }
}

INLINE Number dense_element(global const Part* memory, Dense a, Index i, Index j) {
  return conjugate_if(load(memory, a.first + i * a.row_step + j * a.column_step), a.conjugate);
}

// alpha * sum + beta * the old value, which a zero beta leaves unread.
INLINE Number blend(Number sum, Scalar alpha, Scalar beta, global const Part* memory, Index i) {
  const Number result = scaled(sum, alpha);
  return is_zero(beta) ? result : result + scaled(load(memory, i), beta);
}

// Sums `value` over each `team` of work-items that lie `spacing` apart, always in the same order.
// Both are powers of two. The first member gets the sum.
INLINE Number team_sum(Number value, int team, int spacing, local Number* shared) {
#if GROUP > 1
  const int member = (ITEM / spacing) & (team - 1);
  shared[ITEM] = value;
  for (int half_team = team / 2; half_team > 0; half_team /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < half_team) {
      value += shared[ITEM + half_team * spacing];
      shared[ITEM] = value;
    }
  }
#endif
  return value;
}

// A long sum is cut into slices, each of which leaves its partial sums `pitch` apart in scratch
// memory. A team then adds up the slices of one output.
INLINE Number sum_of_splits(global const Number* partials, Index pitch, int splits, int team,
                            local Number* shared) {
  const int spacing = GROUP / team;
  Number sum = 0;
  _Pragma("unroll 4") for (int split = ITEM / spacing; split < splits; split += team) {
    sum += partials[split * pitch];
  }
  return team_sum(sum, team, spacing, shared);
}
