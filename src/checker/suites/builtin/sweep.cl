// Tries one function on every float of a range. The host defines RESULT, the type of what is
// judged, and `evaluate`, which gives it. For a device with doubles it also puts screens.cl before
// this, and defines BITS_OF and DOUBLE_OF for a RESULT.

// The floats of a run have consecutive bits. Runs begin `spacing` apart.
kernel void raw_results(uint first, uint length, uint spacing, global RESULT* results) {
  const uint i = get_global_id(0);
  results[i] = evaluate(as_float(first + i / length * spacing + i % length));
}

#ifdef SCREEN
// A conversion could flush a subnormal, so that is put together from its bits.
double widened(uint bits) {
  const double subnormal = (bits & 0x007FFFFFU) * (bits >> 31 != 0 ? -0x1p-149 : 0x1p-149);
  return (bits & 0x7F800000U) == 0 ? subnormal : (double)as_float(bits);
}

// The host has the same structures.
typedef struct {
  ulong result;  // its bits, for `input`
  uint input;    // that has the largest error, of those that are not special
  float error;
  ushort suspects;
  ushort special_suspects;
  uint tried;
} RunSummary;

typedef struct {
  double value;  // of the screen
  ulong input;
} ScreenSample;

// Each work-item screens one run. One in `runs_for_a_sample` also says what the screen gave for one
// of its inputs.
kernel void screen_runs(uint first, uint length, uint spacing, uint runs_for_a_sample, uint salt,
                        global RunSummary* summaries, global ScreenSample* samples) {
  const Screening how = SCREENING;
  const uint run = get_global_id(0);
  const uint sampled =
      run % runs_for_a_sample == 0 ? ((run + salt) * 2654435761U >> 8) % length : length;
  const double at_zero = SCREEN(0.0);
  const double at_minus_zero = SCREEN(-0.0);
  RESULT worst_result = 0;
  uint worst_input = 0;
  double worst_error = -1;
  uint suspects = 0;
  uint special_suspects = 0;
  uint tried = 0;
  for (; tried < length; ++tried) {
    const uint input = first + run * spacing + tried;
    const RESULT result = evaluate(as_float(input));
    const ScreenedCall call = screened_call(input, DOUBLE_OF(result), SCREEN(widened(input)),
                                            at_zero, at_minus_zero, how);
    const double error = call.is_special ? 0 : call.error;
    suspects += is_suspect(error, how) ? 1 : 0;
    special_suspects += call.is_special && is_suspect(call.error, how) ? 1 : 0;
    if (error > worst_error) {
      worst_result = result;
      worst_input = input;
      worst_error = error;
    }
    if (tried == sampled) {
      samples[run / runs_for_a_sample].value = call.value;
      samples[run / runs_for_a_sample].input = input;
    }
  }
  summaries[run].result = BITS_OF(worst_result);
  summaries[run].input = worst_input;
  summaries[run].error = (float)worst_error;
  summaries[run].suspects = suspects;
  summaries[run].special_suspects = special_suspects;
  summaries[run].tried = tried;
}
#endif
