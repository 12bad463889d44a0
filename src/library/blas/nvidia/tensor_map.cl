// Hopper's tensor copies (TMA) between a matrix and local memory. They move boxes of 128-byte
// lines, fill what lies outside the matrix with zeros, and store nothing there.

// NVIDIA's OpenCL compiles for sm_90, which lacks some of Hopper's instructions. So those pass
// through it as PTX comments. The host then removes this prefix from the program's binary, which is
// PTX, and builds that for sm_90a: see for_sm90a in programs.cpp.
#define SM90A_ONLY "// sm_90a: "
// The code for sm_90 never runs. A kernel begins with this instruction, which the host removes, so
// that the first build spends no time assembling the rest.
#define EXIT_ON_SM90 "exit; // sm_90 only\n"

#define LINE_BYTES 128
// A map's third dimension has this stride, so its coordinate can reach any problem of a batch.
#define OFFSET_UNIT 16

typedef struct {
  uint words[32];
} TensorMap;

// Where a byte of a box lies. The copies swizzle the 16-byte chunks of each line, so that the same
// chunk of eight lines falls in different banks.
INLINE uint swizzled(uint line, uint byte) {
  return line * LINE_BYTES + (byte ^ line % 8 * 16);
}

#define SET_FIELD(field, type, operands, ...)                                                  \
  __asm__ volatile(SM90A_ONLY "tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], " \
                   operands ";\n" : : "r"((uint)(size_t)draft), __VA_ARGS__ : "memory")

// True in one work-item of the warp, always the same, in a way that lets the compiler use its
// uniform registers.
INLINE bool is_elected(void) {
  uint elected;
  __asm__ volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
  return elected;
}

// Drivers may leave the copy of a map unfinished at its fences, unless they are given this wait.
INLINE void finish_bulk_reads(void) {
  __asm__ volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" : : : "memory");
}

// A whole warp writes the map of a matrix with `lines` lines of `length` elements, `pitch` bytes
// apart. Only a kernel can do so, since OpenCL tells the host no address of the device's.
INLINE void write_map(global TensorMap* map, local TensorMap* draft, global const void* matrix,
                      int element_bytes, uint length, uint lines, ulong pitch, uint box_lines) {
  draft->words[LOCAL_ID % 32] = 0;
  converge_warp();
  if (LOCAL_ID % 32 == 0) {
    SET_FIELD("global_address", "b64", "%1", "l"(matrix));
    SET_FIELD("rank", "b32", "%1", "n"(2));
    SET_FIELD("box_dim", "b32", "0, %1", "r"(LINE_BYTES / element_bytes));
    SET_FIELD("box_dim", "b32", "1, %1", "r"(box_lines));
    SET_FIELD("box_dim", "b32", "2, %1", "r"(1));
    SET_FIELD("global_dim", "b32", "0, %1", "r"(length));
    SET_FIELD("global_dim", "b32", "1, %1", "r"(lines));
    SET_FIELD("global_dim", "b32", "2, %1", "r"(INT_MAX));
    SET_FIELD("global_stride", "b64", "0, %1", "l"(pitch));
    SET_FIELD("global_stride", "b64", "1, %1", "l"((ulong)OFFSET_UNIT));
    SET_FIELD("element_stride", "b32", "0, %1", "r"(1));
    SET_FIELD("element_stride", "b32", "1, %1", "r"(1));
    SET_FIELD("element_stride", "b32", "2, %1", "r"(1));
    // The types are unsigned integers of that size, and the swizzle is that of 128 bytes.
    if (element_bytes == 2) {
      SET_FIELD("elemtype", "b32", "%1", "n"(1));
    } else if (element_bytes == 4) {
      SET_FIELD("elemtype", "b32", "%1", "n"(2));
    } else {
      SET_FIELD("elemtype", "b32", "%1", "n"(4));
    }
    SET_FIELD("swizzle_mode", "b32", "%1", "n"(3));
  }
  converge_warp();
  __asm__ volatile(SM90A_ONLY
                   "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                   ".sync.aligned [%0], [%1], 128;\n"
                   :
                   : "l"(map), "r"((uint)(size_t)draft)
                   : "memory");
  __asm__ volatile(
      "{ .reg .b64 generic; cvta.global.u64 generic, %0;"
      " fence.proxy.tensormap::generic.acquire.gpu [generic], 128; }"
      :
      : "l"(map)
      : "memory");
  finish_bulk_reads();
}

// `place` is the box's first element, its first line, and its problem's offset in OFFSET_UNITs.
INLINE void load_box(uint target, global const TensorMap* map, int3 place, uint mbarrier) {
  __asm__ volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];"
      :
      : "r"(target), "l"(map), "r"(place.x), "r"(place.y), "r"(place.z), "r"(mbarrier)
      : "memory");
}

INLINE void store_box(uint source, global const TensorMap* map, int3 place) {
  __asm__ volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                   :
                   : "l"(map), "r"(place.x), "r"(place.y), "r"(place.z), "r"(source)
                   : "memory");
}
