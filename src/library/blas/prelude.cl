// The types, arithmetic and memory access of every BLAS program. A Number is one real or complex
// element, and a Vec is a SIMD vector of LANES of them. The host defines:
//   PART_BYTES  2, 4 or 8: the size of a Part, which is a real as it is stored
//   A_BYTES, B_BYTES  the same for two inputs, which differ from Part where halves meet floats
//   PARTS       1, or 2 for a complex type
//   WIDTH       the reals in a Vec
//   GROUP       the work-items in a group; 1 on a CPU, where the same loops then run in sequence
//   ALIGNED     1 if every Vec of every operand is contiguous and aligned to its size
//   ELEMENTS_ALIGNED  1 if every complex element is aligned to its size
//   INDEX_BITS  64, or 32 on a device that has no 64-bit integers

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define UNROLL _Pragma("unroll")

#if PART_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define MASK_INT long
#define REAL_MAX DBL_MAX
#else
#define REAL float
#define MASK_INT int
#define REAL_MAX FLT_MAX
#endif

// Halves are only loaded and stored, which needs no extension.
#if PART_BYTES == 2
#define Part half
#else
#define Part REAL
#endif

#if A_BYTES == 2
#define APart half
#else
#define APart REAL
#endif

#if B_BYTES == 2
#define BPart half
#else
#define BPart REAL
#endif

#define HAS_HALVES (PART_BYTES == 2 || A_BYTES == 2 || B_BYTES == 2)

#if INDEX_BITS == 64
typedef long Index;
#define INDEX_MAX LONG_MAX
#else
typedef int Index;
#define INDEX_MAX INT_MAX
#endif

// OpenCL C 1.2 has no static_assert, but an array of negative size does not compile either.
#define STATIC_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]
// For a struct that the host mirrors, and for which it asserts the same count.
#define ASSERT_INDEX_COUNT(Type, count) \
  STATIC_ASSERT(Type##_matches_the_host, sizeof(Type) == (count) * sizeof(Index))

typedef REAL Real;
typedef JOIN(REAL, 2) Scalar;  // alpha or beta, whatever the type
typedef JOIN(REAL, WIDTH) Vec;
typedef JOIN(MASK_INT, WIDTH) Mask;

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
  Vec vec;
  Number lanes[LANES];
  Real reals[WIDTH];
} Lanes;

// A GPU keeps an array in registers only if its loops are unrolled. On a CPU, unrolling them would
// only lengthen the build.
#if GROUP > 1
#define UNROLL_ON_GPU UNROLL
#define LOCAL_ID ((int)get_local_id(0))
#define BARRIER(flags) barrier(flags)
#else
#define UNROLL_ON_GPU _Pragma("nounroll")
#define LOCAL_ID 0
#define BARRIER(flags)
#endif

// The descriptors of operands, which operands.hpp mirrors. Offsets and steps count elements.

typedef struct {
  Index first;
  Index step;
  Index conjugate;
} Vector;
ASSERT_INDEX_COUNT(Vector, 3);

// A column-major matrix: dense, band or packed. Column j stores rows j - above to j + below.
typedef struct {
  Index first;
  Index step;
  Index growth;  // of the step from one column to the next: 1 or -1 when packed
  Index rows;
  Index columns;
  Index below;
  Index above;
} Matrix;
ASSERT_INDEX_COUNT(Matrix, 7);

// A dense matrix in either layout.
typedef struct {
  Index first;
  Index row_step;
  Index column_step;
  Index conjugate;
} Dense;
ASSERT_INDEX_COUNT(Dense, 4);

// One problem of a batch.
typedef struct {
  Index offsets[4];
  Scalar alpha;
  Scalar beta;
} BatchEntry;
STATIC_ASSERT(BatchEntry_matches_the_host,
              sizeof(BatchEntry) == 4 * sizeof(Index) + 4 * sizeof(Real));

// The index of row 0 of column j, even if a band or triangle does not store that row.
INLINE Index column_start(Matrix a, Index j) {
#if INDEX_BITS == 64
  return a.first + j * a.step + a.growth * (j * (j - 1) / 2);
#else
  // Multiply by growth first: j * j fits 32 bits only for a packed matrix, and otherwise growth is
  // 0.
  return a.first + j * a.step + a.growth * j * (j - 1) / 2;
#endif
}

// Arithmetic

INLINE bool is_zero(Scalar s) {
  return s.x == 0 && s.y == 0;
}

#if PARTS == 2

INLINE Vec times_i(Vec a) {
  Vec result;
  result.even = -a.odd;
  result.odd = a.even;
  return result;
}

INLINE Number times(Number a, Number b) {
  return a * b.x + (Number)(-a.y, a.x) * b.y;
}

INLINE Vec vec_times(Vec a, Number b) {
  return a * b.x + times_i(a) * b.y;
}

INLINE Vec vec_times_vec(Vec a, Vec b) {
  Vec real = b;
  Vec imaginary = b;
  real.odd = b.even;
  imaginary.even = b.odd;
  return a * real + times_i(a) * imaginary;
}

INLINE Number conjugate_if(Number a, bool wanted) {
  return (Number)(a.x, wanted ? -a.y : a.y);
}

INLINE Vec conjugate_vec_if(Vec a, bool wanted) {
  Vec signs = 1;
  signs.odd = wanted ? -1 : 1;
  return a * signs;
}

// A real scalar scales each part alone. A complex product would spread an Inf or NaN to both.
INLINE Number scaled(Number a, Scalar s) {
  return s.y == 0 ? a * s.x : times(a, s);
}

INLINE Vec scaled_vec(Vec a, Scalar s) {
  return s.y == 0 ? a * s.x : vec_times(a, s);
}

INLINE Number from_real(Real a) {
  return (Number)(a, 0);
}

#else

#define times(a, b) ((a) * (b))
#define vec_times(a, b) ((a) * (b))
#define vec_times_vec(a, b) ((a) * (b))
#define conjugate_if(a, wanted) (a)
#define conjugate_vec_if(a, wanted) (a)
#define scaled(a, s) ((a) * (s).x)
#define scaled_vec(a, s) ((a) * (s).x)
#define from_real(a) (a)

#endif

#define COUNT_TO_2 0, 1
#define COUNT_TO_4 COUNT_TO_2, 2, 3
#define COUNT_TO_8 COUNT_TO_4, 4, 5, 6, 7
#define COUNT_TO_16 COUNT_TO_8, 8, 9, 10, 11, 12, 13, 14, 15
#define COMPONENT_IDS ((Mask)(JOIN(COUNT_TO_, WIDTH)))

// Sets the lanes outside [first, end) to zero.
INLINE Vec mask_lanes(Vec a, int first, int end) {
  return select((Vec)0, a,
                (COMPONENT_IDS >= (Mask)(first * PARTS)) & (COMPONENT_IDS < (Mask)(end * PARTS)));
}

// Clears the imaginary part of one lane, for a Hermitian diagonal. `lane` may be out of range.
INLINE Vec with_real_lane(Vec a, int lane) {
  return PARTS == 2 ? select(a, (Vec)0, COMPONENT_IDS == (Mask)(2 * lane + 1)) : a;
}

INLINE Number sum_of_lanes(Vec a) {
  const Lanes all = {a};
  Number sum = all.lanes[0];
  UNROLL for (int lane = 1; lane < LANES; ++lane) {
    sum += all.lanes[lane];
  }
  return sum;
}

// Transposes LANES vectors in a CPU's registers. Each round moves one bit from the row's index to
// the column's.
INLINE void transpose(Vec* vecs) {
#if LANES > 1 && GROUP == 1
#if PARTS == 1
#define EVEN(vec) (vec).even
#define ODD(vec) (vec).odd
#elif WIDTH == 4
#define EVEN(vec) (vec).s01
#define ODD(vec) (vec).s23
#elif WIDTH == 8
#define EVEN(vec) (vec).s0145
#define ODD(vec) (vec).s2367
#else
#define EVEN(vec) (vec).s014589cd
#define ODD(vec) (vec).s2367abef
#endif
  UNROLL for (int round = 1; round < LANES; round *= 2) {
    Vec next[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      next[i] = (Vec)(EVEN(vecs[2 * i]), EVEN(vecs[2 * i + 1]));
      next[i + LANES / 2] = (Vec)(ODD(vecs[2 * i]), ODD(vecs[2 * i + 1]));
    }
    UNROLL for (int i = 0; i < LANES; ++i) {
      vecs[i] = next[i];
    }
  }
#endif
}

// The lane of index `i` in a vector that begins at `first`, clamped to the range from -1 to LANES.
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

#if HAS_HALVES && (ALIGNED || GROUP == 1)
// Halves are loaded and stored as integer words: NVIDIA's vloada_half and vstorea_half move one
// half at a time, and PoCL's vstore_half can fault at an address that is not a multiple of 16.
#if !ALIGNED
typedef JOIN(ushort, WIDTH) Words;
#elif WIDTH == 8
typedef uint4 Words;
#else
typedef uint2 Words;
#endif

INLINE Vec widened(Words words) {
  return JOIN(vload_half, WIDTH)(0, (const half*)&words);
}

INLINE Words narrowed(Vec vec) {
  Words words;
  JOIN(JOIN(vstore_half, WIDTH), _rte)(vec, 0, (half*)&words);
  return words;
}
#endif

#if ALIGNED
#define LOAD_HALVES(address) widened(*(global const Words*)(address))
#define STORE_HALVES(vec, address) *(global Words*)(address) = narrowed(vec)
#elif GROUP == 1
#define LOAD_HALVES(address) widened(JOIN(vload, WIDTH)(0, (global const ushort*)(address)))
#define STORE_HALVES(vec, address) JOIN(vstore, WIDTH)(narrowed(vec), 0, (global ushort*)(address))
#else
#define LOAD_HALVES(address) JOIN(vload_half, WIDTH)(0, address)
#define STORE_HALVES(vec, address) JOIN(JOIN(vstore_half, WIDTH), _rte)(vec, 0, address)
#endif

#if ALIGNED
#define LOAD_REALS(address) *(global const Vec*)(address)
#define STORE_REALS(vec, address) *(global Vec*)(address) = (vec)
#else
#define LOAD_REALS(address) JOIN(vload, WIDTH)(0, address)
#define STORE_REALS(vec, address) JOIN(vstore, WIDTH)(vec, 0, address)
#endif

#if PART_BYTES == 2
#define LOAD_VEC LOAD_HALVES
#define STORE_VEC STORE_HALVES
#else
#define LOAD_VEC LOAD_REALS
#define STORE_VEC STORE_REALS
#endif

INLINE Number load(global const Part* memory, Index i) {
#if PARTS == 2 && ELEMENTS_ALIGNED
  return ((global const Number*)memory)[i];
#elif PARTS == 2
  return vload2(0, memory + 2 * i);
#else
  return load_real(memory, i);
#endif
}

INLINE void store(Number value, global Part* memory, Index i) {
#if PARTS == 2 && ELEMENTS_ALIGNED
  ((global Number*)memory)[i] = value;
#elif PARTS == 2
  vstore2(value, 0, memory + 2 * i);
#else
  store_real(value, memory, i);
#endif
}

INLINE Vec load_vec(global const Part* memory, Index i) {
  return LOAD_VEC(memory + i * PARTS);
}

INLINE void store_vec(Vec vec, global Part* memory, Index i) {
  STORE_VEC(vec, memory + i * PARTS);
}

// These load from an input whose reals have `bytes`, a constant: A_BYTES or B_BYTES.
INLINE Number load_factor(global const void* memory, int bytes, Index i) {
#if HAS_HALVES
  return bytes == 2 ? vload_half(0, (global const half*)memory + i)
                    : ((global const float*)memory)[i];
#else
  return load((global const Part*)memory, i);
#endif
}

INLINE Vec load_factor_vec(global const void* memory, int bytes, Index i) {
#if HAS_HALVES
  if (bytes == 2) {
    return LOAD_HALVES((global const half*)memory + i);
  }
#endif
  return LOAD_REALS((global const Real*)memory + i * PARTS);
}

// gather and scatter access only the lanes in [first, end). gather sets the others to zero.
INLINE Vec gather_factor(global const void* memory, int bytes, Index i, Index step, int first,
                         int end) {
  Lanes all = {(Vec)0};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    if (lane >= first && lane < end) {
      all.lanes[lane] = load_factor(memory, bytes, i + lane * step);
    }
  }
  return all.vec;
}

INLINE Vec gather(global const Part* memory, Index i, Index step, int first, int end) {
  return gather_factor(memory, PART_BYTES, i, step, first, end);
}

INLINE void scatter(Vec vec, global Part* memory, Index i, Index step, int first, int end) {
  const Lanes all = {vec};
  UNROLL_ON_GPU for (int lane = 0; lane < LANES; ++lane) {
    if (lane >= first && lane < end) {
      store(all.lanes[lane], memory, i + lane * step);
    }
  }
}

INLINE bool is_contiguous(Vector v) {
  return ALIGNED || v.step == 1;
}

INLINE Number factor_element(global const void* memory, int bytes, Vector v, Index i) {
  return conjugate_if(load_factor(memory, bytes, v.first + i * v.step), v.conjugate);
}

INLINE Number element(global const Part* memory, Vector v, Index i) {
  return factor_element(memory, PART_BYTES, v, i);
}

// Loads `count` lanes of a BLAS vector, from its element i on.
INLINE Vec read_factor_vec(global const void* memory, int bytes, Vector v, Index i, int count) {
  const Vec vec = count == LANES && is_contiguous(v)
                      ? load_factor_vec(memory, bytes, v.first + i)
                      : gather_factor(memory, bytes, v.first + i * v.step, v.step, 0, count);
  return conjugate_vec_if(vec, v.conjugate);
}

INLINE Vec read_vec(global const Part* memory, Vector v, Index i, int count) {
  return read_factor_vec(memory, PART_BYTES, v, i, count);
}

INLINE void write_vec(Vec vec, global Part* memory, Vector v, Index i, int count) {
  if (count == LANES && is_contiguous(v)) {
    store_vec(vec, memory, v.first + i);
  } else {
    scatter(vec, memory, v.first + i * v.step, v.step, 0, count);
  }
}

INLINE Number dense_element(global const Part* memory, Dense a, Index i, Index j) {
  return conjugate_if(load(memory, a.first + i * a.row_step + j * a.column_step), a.conjugate);
}

// alpha * sum + beta * memory[i]. If beta is zero, memory is not read.
INLINE Number axpby(Number sum, Scalar alpha, Scalar beta, global const Part* memory, Index i) {
  const Number result = scaled(sum, alpha);
  return is_zero(beta) ? result : result + scaled(load(memory, i), beta);
}

INLINE Number strided_sum(local const Number* first, int count, int step) {
  Number sum = first[0];
  _Pragma("unroll 4") for (int e = 1; e < count; ++e) {
    sum += first[e * step];
  }
  return sum;
}

// Sums `value` over each set of `items_per_sum` work-items that lie `spacing` apart, in a fixed
// order. Both numbers are powers of two. The first work-item of each set gets the sum.
INLINE Number tree_sum(Number value, int items_per_sum, int spacing, local Number* shared) {
#if GROUP > 1
  const int rank = (LOCAL_ID / spacing) & (items_per_sum - 1);
  shared[LOCAL_ID] = value;
  for (int stride = items_per_sum / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < stride) {
      value += shared[LOCAL_ID + stride * spacing];
      shared[LOCAL_ID] = value;
    }
  }
#endif
  return value;
}

// Adds up the partial sums of one output, which the splits of a long sum have left `pitch` apart in
// scratch memory. `items_per_sum` work-items share the work.
INLINE Number sum_of_splits(global const Number* partials, Index pitch, int splits,
                            int items_per_sum, local Number* shared) {
  const int spacing = GROUP / items_per_sum;
  Number sum = 0;
  _Pragma("unroll 4") for (int split = LOCAL_ID / spacing; split < splits; split += items_per_sum) {
    sum += partials[split * pitch];
  }
  return tree_sum(sum, items_per_sum, spacing, shared);
}
