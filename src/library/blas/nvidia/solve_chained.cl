// A triangular solve for one vector, in one launch. Each group solves for BLOCK unknowns, and waits
// for the groups before it. That is safe on NVIDIA's GPUs, where a group that has started goes on
// running, and so the groups take their blocks in the order in which they start.
//
// The unknowns pass through a mailbox, which is first filled with ones. No real is posted with
// those bits, so each is its own flag, and no fence is needed.

#define SHARES (GROUP / BLOCK)  // the work-items that share a row
#define ITEM_TERMS (BLOCK / SHARES)
#define LANE_ROWS (BLOCK / 32)

typedef JOIN(u, MASK_INT) Bits;
#define AS_BITS JOIN(as_u, MASK_INT)
#define AS_REAL JOIN(as_, REAL)
#define NOT_POSTED (~(Bits)0)

typedef union {
  Number number;
  Real reals[PARTS];
  uint words[sizeof(Number) / 4];
} Pieces;

// The mailbox ends with the counter of started groups, which this sets to -1.
KERNEL clear_mailbox(Index n, global Bits* mailbox) {
  if (get_global_id(0) <= n * PARTS) {
    mailbox[get_global_id(0)] = NOT_POSTED;
  }
}

INLINE void post(Number unknown, volatile global Bits* mailbox, Index i) {
  const Pieces pieces = {unknown};
  UNROLL for (int part = 0; part < PARTS; ++part) {
    mailbox[i * PARTS + part] = min(AS_BITS(pieces.reals[part]), NOT_POSTED - 1);
  }
}

INLINE Number number_from_lane(Number value, int lane) {
  Pieces pieces = {value};
  UNROLL for (int word = 0; word < sizeof(Number) / 4; ++word) {
    pieces.words[word] = from_lane(pieces.words[word], lane);
  }
  return pieces.number;
}

INLINE bool in_any_lane(bool condition) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                   : "=r"(lanes)
                   : "r"((uint)condition));
  return lanes != 0;
}

// One warp substitutes, with a row of each 32 in each lane. Every division is on the critical path,
// so `by_reciprocal` multiplies and corrects once. That gives a NaN where an operand is extreme.
INLINE void substitute(Number values[LANE_ROWS], local const Number (*block)[BLOCK + 1],
                       const Number diagonal[LANE_ROWS], const Real reciprocal[LANE_ROWS],
                       System system, bool by_reciprocal) {
  const int bandwidth = min(system.bandwidth, (Index)BLOCK);
  UNROLL for (int own = 0; own < LANE_ROWS; ++own) {
    _Pragma("unroll 8") for (int lane = 0; lane < 32; ++lane) {
      Number unknown = values[own];
      if (by_reciprocal) {
        const Number guess = unknown * reciprocal[own];
        unknown = fma(fma(-guess, diagonal[own], unknown), (Number)reciprocal[own], guess);
      } else if (!system.unit) {
        unknown = quotient(unknown, diagonal[own]);
      }
      unknown = number_from_lane(unknown, lane);
      UNROLL for (int r = own; r < LANE_ROWS; ++r) {
        const int distance = (r - own) * 32 + LOCAL_ID - lane;
        const Number term = times(block[own * 32 + lane][r * 32 + LOCAL_ID], unknown);
        values[r] = distance > 0 && distance <= bandwidth ? values[r] - term
                                                          : (distance == 0 ? unknown : values[r]);
      }
    }
  }
}

INLINE void load_terms(Number terms[ITEM_TERMS], global const Part* a, Matrix as, System system,
                       Index row, Index first) {
  UNROLL for (int e = 0; e < ITEM_TERMS; ++e) {
    const Index distance = row - (first + e * SHARES);
    const bool is_stored = row < as.rows && distance >= system.unit && distance <= system.bandwidth;
    terms[e] = is_stored ? coefficient(a, as, system, row, first + e * SHARES)
                         : from_real((Real)(distance == 0));
  }
}

KERNEL solve_chained(global const Part* a, Matrix as, System system, global Part* x, Vector xs,
                     volatile global Bits* mailbox) {
  local Number block[BLOCK][BLOCK + 1];
  local Number known[2][BLOCK];
  local Number partial[SHARES][BLOCK];
  local uint ticket;
  const Index n = as.rows;
  if (LOCAL_ID == 0) {
    ticket = atomic_inc((volatile global uint*)(mailbox + n * PARTS)) + 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const Index top = (Index)ticket * BLOCK;
  // Neighbouring work-items read neighbouring addresses.
  const int own_row = system.transposed ? LOCAL_ID / SHARES : LOCAL_ID % BLOCK;
  const int share = system.transposed ? LOCAL_ID % SHARES : LOCAL_ID / BLOCK;
  const Index row = top + own_row;
  Number sum = share == 0 && row < n ? element(x, xs, row) : (Number)0;
  Number terms[ITEM_TERMS];
  load_terms(terms, a, as, system, row, top + share);
  UNROLL for (int e = 0; e < ITEM_TERMS; ++e) {
    block[share + e * SHARES][own_row] = terms[e];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Number diagonal[LANE_ROWS];
  Real reciprocal[LANE_ROWS];
  UNROLL for (int r = 0; r < LANE_ROWS; ++r) {
    diagonal[r] = block[r * 32 + LOCAL_ID % 32][r * 32 + LOCAL_ID % 32];
    reciprocal[r] = 1 / REAL_PART(diagonal[r]);
  }

  _Pragma("nounroll") for (Index left = max((Index)0, top - system.bandwidth) / BLOCK * BLOCK;
                           left < top; left += BLOCK) {
    load_terms(terms, a, as, system, row, left + share);
    local Number* unknowns = known[left / BLOCK % 2];
    if (LOCAL_ID < BLOCK * PARTS) {
      Bits bits;
      do {
        bits = mailbox[left * PARTS + LOCAL_ID];
      } while (bits == NOT_POSTED);
      ((local Real*)unknowns)[LOCAL_ID] = AS_REAL(bits);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // An unknown outside the band must not be multiplied, even by zero: it may be a NaN.
    const int first = clamp(row - system.bandwidth - left, (Index)0, (Index)BLOCK);
    UNROLL for (int e = 0; e < ITEM_TERMS; ++e) {
      const Number term = times(terms[e], unknowns[share + e * SHARES]);
      sum = share + e * SHARES >= first ? sum - term : sum;
    }
  }
  partial[share][own_row] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (LOCAL_ID >= 32) {
    return;
  }

  Number rhs[LANE_ROWS];
  Number values[LANE_ROWS];
  UNROLL for (int r = 0; r < LANE_ROWS; ++r) {
    rhs[r] = partial[0][r * 32 + LOCAL_ID];
    UNROLL for (int other = 1; other < SHARES; ++other) {
      rhs[r] += partial[other][r * 32 + LOCAL_ID];
    }
    values[r] = rhs[r];
  }
  bool needs_division = PARTS == 2;
  if (!needs_division) {
    substitute(values, block, diagonal, reciprocal, system, true);
    UNROLL for (int r = 0; r < LANE_ROWS; ++r) {
      needs_division |= !isfinite(REAL_PART(values[r]));
    }
  }
  if (in_any_lane(needs_division)) {
    UNROLL for (int r = 0; r < LANE_ROWS; ++r) {
      values[r] = rhs[r];
    }
    substitute(values, block, diagonal, reciprocal, system, false);
  }
  UNROLL for (int r = 0; r < LANE_ROWS; ++r) {
    const Index i = top + r * 32 + LOCAL_ID;
    if (i < n) {
      post(values[r], mailbox, i);
      store(values[r], x, xs.first + i * xs.step);
    }
  }
}
