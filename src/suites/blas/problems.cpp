#include "suites/blas/problems.hpp"

namespace clvet::blas_suite {
namespace {

using Size = std::vector<std::size_t>;

// In the order in which the libraries' status codes count them.
constexpr std::string_view operand_letters = "abcxy";
constexpr std::string_view transpose_letters = "ntc";

std::vector<Size> vector_sizes(bool full) {
  std::vector<Size> sizes = {{1},   {2},   {7},    {63},   {64},   {65},
                             {255}, {512}, {1025}, {4096}, {65539}};
  if (full) {
    sizes.insert(sizes.end(), {{1 << 20}, {(1 << 22) + 5}});
  }
  return sizes;
}

std::vector<Size> product_sizes(Inputs inputs, bool full) {
  std::vector<Size> sizes = {{1, 1, 1},    {2, 3, 1},     {7, 5, 3},    {1, 33, 9},
                             {33, 1, 17},  {16, 16, 16},  {31, 33, 15}, {64, 64, 64},
                             {65, 63, 33}, {129, 127, 65}};
  // The bound on random data grows with the length of the sum, until it would hide a lost term.
  if (inputs == Inputs::exact) {
    sizes.insert(sizes.end(), {{3, 2, 65536 + 7}, {600, 610, 590}});
  }
  if (full) {
    sizes.insert(sizes.end(), {{256, 256, 256}, {513, 511, 257}, {1030, 1020, 1010}});
  }
  return sizes;
}

Size random_size(std::size_t dimensions, Random& random) {
  Size size(dimensions);
  for (std::size_t& extent : size) {
    extent = random.between(1, dimensions == 1 ? 10'000 : 200);
  }
  return size;
}

}  // namespace

std::vector<Axis> variant_axes(const Routine& routine) {
  std::vector<Axis> axes;
  if (routine.count(Parameter::layout) > 0) {
    axes.push_back({"layout", {"col", "row"}});
  }
  if (routine.count(Parameter::transpose) == 2) {
    axes.push_back({"trans", {"nn", "nt", "tn", "tt"}});
  }
  return axes;
}

std::vector<Breakage> breakages(const Routine& routine) {
  std::vector<Breakage> all;
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    const OperandSpec& operand = routine.operands[i];
    const auto place = static_cast<int>(operand_letters.find(operand.name));
    all.push_back({"null_" + operand.name, Breakage::Kind::null_buffer, i, -1022 + place});
    all.push_back({(operand.is_vector() ? "inc_" : "ld_") + operand.name,
                   Breakage::Kind::bad_stride, i, -1016 + place});
    all.push_back({"short_" + operand.name, Breakage::Kind::short_buffer, i, -1011 + place});
  }
  return all;
}

double draw_value(Inputs inputs, Random& random) {
  // Never zero, which would hide a term that was lost or misplaced. Random values stay so far from
  // the ends of the range that flushing denormals changes nothing.
  const double size = inputs == Inputs::exact ? static_cast<double>(1 + random.bits() % 4)
                                              : static_cast<float>(random.uniform(0x1p-6, 2));
  return random.bits() % 2 == 0 ? size : -size;
}

Problem plain_problem(const Routine& routine, const CaseId& id, Inputs inputs, const Size& size,
                      Random& random) {
  Problem problem = {&routine, inputs, {}, std::vector<Placement>(routine.operands.size())};
  Scalars& scalars = problem.scalars;
  scalars.layout = id.find("layout") == "row" ? Layout::row : Layout::col;
  const std::string_view transposes = id.find("trans").value_or("");
  for (std::size_t i = 0; i < transposes.size(); ++i) {
    scalars.transposes.at(i) = static_cast<Transpose>(transpose_letters.find(transposes[i]));
  }
  const std::vector<Dimension> dimensions = routine.dimensions();
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    scalars.*dimensions[i] = size.at(i);
  }
  scalars.alpha = draw_value(inputs, random);
  scalars.beta = draw_value(inputs, random);
  return problem;
}

std::vector<Problem> sweep(const Routine& routine, const CaseId& id, Inputs inputs, bool full,
                           Random& random) {
  const std::size_t dimensions = routine.dimensions().size();
  std::vector<Size> sizes = dimensions == 1 ? vector_sizes(full) : product_sizes(inputs, full);
  for (int i = 0; i < (full ? 40 : 2); ++i) {
    sizes.push_back(random_size(dimensions, random));
  }
  std::vector<Problem> problems;
  for (const Size& size : sizes) {
    problems.push_back(plain_problem(routine, id, inputs, size, random));
    Problem& scattered = problems.emplace_back(plain_problem(routine, id, inputs, size, random));
    for (Placement& placement : scattered.placements) {
      placement.offset = random.between(1, 19);
      placement.gap = random.between(0, 3);
    }
  }
  return problems;
}

}  // namespace clvet::blas_suite
