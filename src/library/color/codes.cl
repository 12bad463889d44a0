// The kernel for OpenCV's codes.

INLINE Pixels convert_input(Job job, Input in) {
#if TABLE == NO_TABLE
  return FORMULA(in, job.options);
#else
  return JOIN(FORMULA, _by_table)(in, job.options, job.table);
#endif
}

#if LANES == 4

INLINE bool is_regular(Job job, uint left, uint top, uint last_width) {
  const bool aligned = ((size_t)job.source | job.source_step) % sizeof(SourcePiece) == 0 &&
                       ((size_t)job.target | job.target_step) % sizeof(TargetPiece) == 0;
  // A chroma plane's rows begin at half the width.
  const bool whole_runs =
      job.width % LANES == 0 || (TARGET_LAYOUT != PLANAR && left + TILE_WIDTH <= job.width);
  const bool whole_rows = SOURCE_LAYOUT == MOSAIC
                              ? top > 0 && top + TILE_HEIGHT < job.height
                              : top + TILE_HEIGHT + (last_width != job.width) <= job.height;
  // VNG is bound by arithmetic, and unrolling its rows would only slow the build.
  return SOURCE_LAYOUT != WIDE_MOSAIC && aligned && whole_runs && whole_rows;
}

#endif

kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, 1, 1))) void convert_color(
    global const uchar* source, Offset source_offset, Offset source_step, global uchar* target,
    Offset target_offset, Offset target_step, uint width, uint height, uint last_width,
#if TABLE == OPENCV_LAB_TABLE
    global const ushort* table,
#endif
    uint options) {
#ifdef KNOWN_OPTIONS
  options = KNOWN_OPTIONS;
#endif
  Job job = {source + source_offset, source_step, target + target_offset, target_step, width,
             height, options};
#if TABLE == LIGHT_TABLE
  local float table[256];
  fill_light_table(table, options);
#endif
#if TABLE != NO_TABLE
  job.table = table;
#endif
  CONVERT_OWN_TILE(job, last_width);
}
