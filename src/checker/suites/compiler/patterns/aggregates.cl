// Structures, arrays, vectors and pointers.

// pattern: struct_by_value
// The helper changes its own copy, and never its caller's.
// launch: global 4, local 4
// argument: out[4] = 7
typedef struct { int key; int values[3]; } Entry;
int spoil(Entry entry) {
  entry.values[0] = 100;
  return entry.key;
}
kernel void test(global int* out) {
  Entry entry = {out[get_global_id(0)], {2, 3, 4}};
  const int key = spoil(entry);
  out[get_global_id(0)] = entry.values[0] + key;
}

// pattern: small_struct_in_local_memory
// A compiler copies a structure of 64 bits as one integer, and must keep its address space.
// launch: global 4, local 4
// argument: out[4] = 7
// argument: in[2] = {{1, 2}, {30, 40}}
typedef struct { int low; int high; } Interval;
Interval wider(Interval a, Interval b) {
  Interval both = {min(a.low, b.low), max(a.high, b.high)};
  return both;
}
kernel void test(global int* out, global const Interval* in) {
  local Interval tile[4];
  const int lid = get_local_id(0);
  tile[lid] = in[lid % 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  const Interval merged = wider(tile[lid], tile[lid / 2]);
  out[lid] = 100 * merged.low + merged.high;
}

// pattern: struct_of_three_in_scan
// An optimizer splits the copies of a structure whose size is no power of two.
// launch: global 4, local 4
// argument: out[4] = 7
typedef struct { int count; int least; int sum; } Totals;
Totals combine(Totals a, Totals b) {
  b.count += a.count;
  b.least = min(a.least, b.least);
  b.sum += a.sum;
  return b;
}
kernel void test(global int* out) {
  local Totals tile[4];
  const int lid = get_local_id(0);
  Totals own = {1, 5 - lid, lid};
  for (int stride = 1; stride < 4; stride <<= 1) {
    tile[lid] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid >= stride) own = combine(tile[lid - stride], own);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[lid] = 100 * own.count + 10 * own.least + own.sum;
}

// pattern: pointer_with_offset_from_arguments
// The base is computed once from 32-bit numbers, and the index is loaded.
// launch: global 16, local 8
// argument: out[16] = 7
// argument: table[6] = {1, 2, 3, 4, 5, 6}
// argument: places[4] = {2, 0, 1, 1}
// argument: row = 1
// argument: width = 3
kernel void test(global int* out, global const int* table, global const uchar* places, int row,
                 int width) {
  global const int* start = table + row * width;
  out[get_global_id(0)] = start[places[get_global_id(0) % 4]];
}

// pattern: loop_over_struct_in_local_array
// The loop's exit depends on a member, and its body indexes an array beside that member.
// launch: global 2, local 2
// argument: out[2] = 7u
typedef struct { uint count; uint items[7]; } Heap;
kernel void test(global uint* out) {
  local Heap heaps[1][2];
  const uint lid = get_local_id(0);
  local Heap* heap = &heaps[0][lid];
  heap->count = 3u + 4u * lid;
  for (uint i = 0u; i < 7u; i++) heap->items[i] = 10u * i;
  uint parent = 0u;
  while (1) {
    const uint child = 2u * parent + 1u;
    if (child >= heap->count) break;
    heap->items[parent] = heap->items[child];
    parent = child;
  }
  out[lid] = heap->items[0] + heap->items[1];
}

// pattern: struct_as_kernel_argument
// A host's calling convention would split the first in two, and pass the second by its address.
// launch: global 2, local 2
// argument: out[2] = 7L
// argument: pair = {3L, 4L}
// argument: flag = (char)5
// argument: padded = {(char)6, 7L, (short3)(8, 9, 1)}
typedef struct { long first; long second; } Pair;
typedef struct { char tag; long size; short3 place; } Padded;
kernel void test(global long* out, Pair pair, char flag, Padded padded) {
  padded.size += (long)get_global_id(0);
  out[get_global_id(0)] = pair.first + 10 * pair.second + 100 * flag + 1000 * padded.tag +
                          10000 * padded.size + 100000 * padded.place.z;
}

// pattern: private_array_to_helper
// A pointer with no address space must take the caller's private array.
// launch: global 4, local 4
// argument: out[4] = 7
void fill(int* items, int first) {
  for (int i = 0; i < 4; i++) items[i] = first * i;
}
kernel void test(global int* out) {
  int items[4];
  fill(items, out[get_global_id(0)]);
  out[get_global_id(0)] = items[get_global_id(0)];
}

// pattern: struct_argument_changed
// Each work-item changes a copy of its own.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: pair = {4, 0}
typedef struct { int first; int second; } Pair;
kernel void test(global int* out, Pair pair) {
  pair.second ^= 1;
  out[get_global_id(0)] = pair.second;
}

// pattern: padded_struct_as_kernel_argument
// The argument's size includes the padding at its end.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: item = {1, 2, (uchar)3}
typedef struct { int first; int second; uchar flag; } Item;
kernel void test(global int* out, Item item) {
  item.second += (int)get_global_id(0);
  out[get_global_id(0)] = item.first + 10 * item.second + 100 * item.flag;
}

// pattern: partly_initialized_char_array
// Its initializer is a constant of the front end's own, and has fewer than four bytes.
// launch: global 1, local 1
// argument: out[1] = 7
kernel void test(global int* out) {
  char letters[2] = {9};
  out[0] = letters[0];
}

// pattern: struct_with_char_vector
// The same, with the bytes in a vector.
// launch: global 1, local 1
// argument: out[1] = 7
typedef struct { char3 lanes; } Wrapper;
kernel void test(global int* out) {
  Wrapper wrapper = {(char3)((char)8)};
  wrapper.lanes.y = 1;
  out[0] = wrapper.lanes.x + wrapper.lanes.y;
}

// pattern: struct_copied_to_local_argument
// A structure of twelve bytes is copied whole to an element of local memory.
// launch: global 4, local 4
// argument: out[4] = 7
// argument: tile[4]
typedef struct { int items[2]; int last; } Triple;
kernel void test(global int* out, local Triple* tile) {
  int first = 1;
  Triple own = {{first}, 3};
  tile[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[3].last;
  own.last = 1;
}

// pattern: initialized_array_of_3_vectors
// Each element takes the room of four lanes, also in the constant that initializes it.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: place = 0
kernel void test(global int* out, int place) {
  int3 corners[2] = {(int3)(1, 2, 3), (int3)(4, 5, 6)};
  if (place > 0) corners[place].x = 0;
  const int3 own = corners[get_global_id(0)];
  out[get_global_id(0)] = 100 * own.x + 10 * own.y + own.z;
}

// pattern: constant_table_of_3_vectors
// The same, in a table of the program's own.
// launch: global 2, local 2
// argument: out[2] = 7
constant int3 corners[2] = {(int3)(1, 2, 3), (int3)(4, 5, 6)};
kernel void test(global int* out) {
  out[get_global_id(0)] = corners[get_global_id(0)].x;
}

// pattern: constant_argument_with_initializer
// The initializer is copied from constant memory, and the argument points there too.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: in[2] = {10, 20}
typedef struct { long first[4]; long8 second; int8 third; } Wide;
kernel void test(global int* out, constant int* in) {
  Wide wide = {{1L, 2L, 3L, 4L}, (long8)(5L), (int8)(3)};
  out[get_global_id(0)] = in[1] + (int)wide.first[get_global_id(0)];
}

// pattern: constant_struct_by_value
// PTX has no generic pointer to constant memory if a kernel's argument points there.
// launch: global 2, local 2
// argument: out[2] = 7
// argument: in[2] = {10, 20}
typedef struct { int value; } Inner;
typedef struct { Inner inner; } Outer;
constant Outer table[2] = {{{1}}, {{2}}};
int value_of(Inner inner) {
  return inner.value;
}
kernel void test(global int* out, constant int* in) {
  out[get_global_id(0)] = in[1] + value_of(table[1].inner);
}

// pattern: bytes_after_indexed_member
// The bytes are stored as one word, and each load must take only its own part of that.
// launch: global 1, local 1
// argument: out[1] = 7
typedef struct { int words[2]; char bytes[3]; } Packet;
kernel void test(global int* out) {
  Packet packet = {{7}, {8, 1}};
  packet.words[get_group_id(0)] = 1;
  out[0] = packet.bytes[0] * 5 + packet.bytes[2] * 9;
}

// pattern: copied_struct_overwritten
// The copy keeps the value that the original had before.
// launch: global 1, local 1
// argument: out[1] = 7
typedef struct { int4 lanes; } Wrapper;
kernel void test(global int* out) {
  Wrapper original = {(int4)(get_global_id(0))};
  Wrapper copy = original;
  original.lanes = (int4)(0);
  out[0] = copy.lanes.y;
}

// pattern: struct_with_long_array
// One member is computed, and the array beside it has constants alone.
// launch: global 1, local 1
// argument: out[1] = 7
// argument: first = 2
typedef struct { int key; long values[3]; } Entry;
kernel void test(global int* out, int first) {
  Entry entry = {first, {1, 1, 1}};
  out[0] = entry.values[0];
}

// pattern: struct_by_value_and_by_pointer
// The copy is made before the call, so the write through the pointer cannot reach it.
// launch: global 1, local 1
// argument: out[1] = 7
typedef struct { int items[3]; } Inner;
typedef struct { Inner inner; double2 pair; } Outer;
int read_after_write(Outer copy, Outer* original) {
  original->pair = (double2)(9.0);
  return copy.pair.x;
}
kernel void test(global int* out) {
  Outer outer = {{{0}}};
  const int result = read_after_write(outer, &outer);
  out[0] = result;
}
