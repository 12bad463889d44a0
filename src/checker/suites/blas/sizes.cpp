#include "suites/blas/sizes.hpp"

namespace clvet::blas_suite {
namespace {

Sizes lengths(std::initializer_list<std::size_t> values) {
  Sizes sizes;
  for (const std::size_t n : values) {
    sizes.push_back({1, n, 1});
  }
  return sizes;
}

// It is at least 1 where there is room, since `inputs=minimal` tests the band of one diagonal.
std::size_t draw_bandwidth(std::size_t extent, Random& random) {
  if (extent <= 1) {
    return 0;
  }
  const std::size_t widest = random.bits() % 2 == 0 ? 3 : extent;
  return random.between(1, static_cast<std::int64_t>(std::min(widest, extent - 1)));
}

blas_oracle::Slide draw_slide(std::size_t pixels, Random& random) {
  blas_oracle::Slide slide = {pixels};
  slide.taps = random.between(1, 4);
  slide.padding = random.between(0, 2);
  slide.stride = random.between(1, 3);
  slide.dilation = random.between(1, 3);
  while (slide.positions() == 0 && slide.taps > 1) {
    --slide.taps;
  }
  return slide;
}

// Whether a sum of n terms needs a first operand of n by n elements.
bool sums_over_a_square(const Routine& routine) {
  const OperandSpec& first = routine.operands.front();
  return first.structure != Structure::general || first.form == Form::band ||
         (routine.has(Parameter::window) && !routine.has(Parameter::filters));
}

}  // namespace

Ladder ladder_of(const Routine& routine) {
  switch (routine.level) {
    case Level::scalars:
      return {Sizes(40, {1, 1, 1}), 1, Sizes(8, {1, 1, 1})};
    case Level::vectors:
      return {lengths({1, 2, 7, 63, 64, 65, 255, 512, 1025, 4096}), 10'000, lengths({7, 256, 301}),
              lengths({1 << 17}), lengths({1 << 20, (1 << 22) + 5})};
    case Level::matrix_vector:
      return {{{1, 1},
               {2, 3},
               {7, 5},
               {1, 33},
               {33, 2},
               {16, 16},
               {33, 31},
               {64, 64},
               {63, 65},
               {127, 129},
               {256, 256}},
              200,
              {{7, 5}, {64, 64}, {67, 69}},
              {{1030, 1025}},
              {{512, 1024}, {2048, 2048}, {2500, 2100}}};
    case Level::matrices:
      return {{{1, 1, 1},
               {2, 3, 1},
               {7, 5, 3},
               {1, 33, 9},
               {33, 1, 17},
               {16, 16, 16},
               {31, 33, 15},
               {64, 64, 64},
               {65, 63, 33},
               {129, 127, 65},
               {128, 128, 128}},
              120,
              {{7, 5, 3}, {64, 64, 64}, {67, 69, 65}},
              {{530, 520, 510}},
              {{256, 256, 256}, {1024, 1024, 1024}, {2050, 2040, 2030}}};
    default:
      return {{{1, 1}, {2, 3}, {7, 5}, {1, 33}, {33, 1}, {8, 8}, {16, 16}, {17, 15}, {33, 31}},
              40,
              {{7, 5}, {16, 16}, {17, 19}},
              {{130, 127}},
              {{512, 512}}};
  }
}

Sizes edge_sizes(const Routine& routine, bool full, Random& random) {
  const Ladder ladder = ladder_of(routine);
  Sizes sizes = ladder.edges;
  for (int i = 0; i < (full ? 40 : 2); ++i) {
    for (std::size_t& extent : sizes.emplace_back()) {
      extent = random.between(1, static_cast<std::int64_t>(ladder.random_up_to) * (full ? 2 : 1));
    }
  }
  return sizes;
}

Sizes product_shapes(const Routine& routine, const Type& type, bool full) {
  if (routine.dimensions().size() < 3) {
    return {};
  }
  // One to eight rows or columns, in whole vectors and not; a few more; long sums of few outputs;
  // and a sum of whole vectors for a c that has none.
  Sizes sizes = {{264, 1, 136},  {2, 264, 136},  {136, 8, 264},  {261, 3, 133},
                 {264, 24, 136}, {24, 264, 136}, {136, 13, 264}, {19, 133, 261},
                 {8, 4, 16384},  {40, 7, 4104},  {64, 64, 4104}, {133, 72, 72}};
  if (type.of_operand(1).part.size == 2) {
    // Only in a product this large are unaligned halves padded or packed for the tensor cores.
    sizes.push_back({761, 510, 1351});
    // With so few outputs, they are split along K within a group: singly, and in pairs.
    // The longest sum is split among groups.
    sizes.insert(sizes.end(), {{101, 75, 777}, {70, 98, 554}, {67, 45, 5001}});
  }
  if (full) {
    // Each fills a GPU with tiles of another size, and ends in part of one.
    sizes.insert(sizes.end(), {{2056, 56, 264},
                               {4104, 120, 264},
                               {1400, 1400, 392},
                               {1544, 1528, 520},
                               {2040, 2040, 392},
                               {2040, 2040, 2056},
                               {1001, 1000, 264},
                               {1501, 1400, 264},
                               {61, 8000, 264}});
  }
  return sizes;
}

Sizes long_sizes(const Routine& routine) {
  constexpr std::size_t beyond = 65536 + 7;
  if (routine.has(Parameter::k)) {
    return {{3, 2, beyond}};
  }
  if (routine.level == Level::vectors) {
    return {{1, beyond, 1}};
  }
  // Of the matrix-vector routines, only those with both m and n have a matrix that is not square.
  const bool is_rectangular = routine.level == Level::matrix_vector && routine.has(Parameter::m) &&
                              !routine.has(Parameter::kl);
  return is_rectangular ? Sizes{{3, beyond, 1}, {beyond, 3, 1}} : Sizes{};
}

void set_size(Scalars& scalars, const Routine& routine, const Size& size, Random& random) {
  scalars.m = size[0];
  scalars.n = size[1];
  scalars.k = routine.has(Parameter::bandwidth) ? draw_bandwidth(scalars.n, random) : size[2];
  if (routine.has(Parameter::kl)) {
    scalars.kl = draw_bandwidth(scalars.m, random);
    scalars.ku = draw_bandwidth(scalars.n, random);
  }
  if (routine.has(Parameter::batches)) {
    scalars.batches = random.between(scalars.m * scalars.n > 10'000 ? 1 : 2, 3);
  }
  if (routine.has(Parameter::window)) {
    scalars.window.channels = random.between(1, 5);
    scalars.window.down = draw_slide(scalars.m, random);
    scalars.window.across = draw_slide(scalars.n, random);
    scalars.filters = random.pick(std::array{1, 2, 3, 11, 32, 35});
  }
}

std::size_t long_sum_length(const Routine& routine) {
  return sums_over_a_square(routine) ? 512 : 16384;
}

void set_long_sum_size(Scalars& scalars, const Routine& routine, std::size_t breadth) {
  const std::size_t length = long_sum_length(routine);
  scalars.m = scalars.n = breadth;
  scalars.batches = routine.has(Parameter::batches) ? 2 : 1;
  if (routine.has(Parameter::filters)) {
    scalars.filters = breadth;
    scalars.m = 1;
    scalars.window = {length, {scalars.m}, {scalars.n}, scalars.window.flipped};
  } else if (routine.has(Parameter::window)) {
    // The middle pixel lies under every tap.
    scalars.m = 1;
    scalars.n = 2 * length - 1;
    scalars.window = {1, {scalars.m}, {scalars.n, length}, scalars.window.flipped};
  } else if (routine.has(Parameter::k)) {
    scalars.k = length;
  } else if (routine.has(Parameter::side)) {
    (scalars.on_right ? scalars.n : scalars.m) = length;
  } else if (sums_over_a_square(routine)) {
    scalars.m = scalars.n = length;
    scalars.k = scalars.kl = scalars.ku = length - 1;
  } else {
    (scalars.transposes[0] == Transpose::n ? scalars.n : scalars.m) = length;
  }
}

void set_timed_size(Scalars& scalars, const Routine& routine,
                    const std::vector<std::size_t>& size) {
  constexpr std::size_t bandwidth = 32;
  const auto dimensions = routine.dimensions();
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    scalars.*dimensions[i] = size.at(i);
  }
  scalars.kl = std::min(bandwidth, scalars.m - 1);
  scalars.ku = std::min(bandwidth, scalars.n - 1);
  scalars.k = routine.has(Parameter::bandwidth) ? scalars.ku : scalars.k;
  scalars.window.channels = 4;
  scalars.window.down = {.pixels = scalars.m, .taps = 3, .padding = 1};
  scalars.window.across = {.pixels = scalars.n, .taps = 3, .padding = 1};
  scalars.filters = 8;
}

}  // namespace clvet::blas_suite
