// Guesses how a kernel is launched: from its arguments' names, and then by dry runs.
#pragma once

#include "init/dry_run.hpp"
#include "init/size_formula.hpp"

namespace clvet::user_suite::init {

struct Dimension {
  // How the global size follows from the axis.
  enum class Items { exact, rounded_up, group_each, one_group };

  std::string axis;
  Items items = Items::exact;
  std::size_t local = 1;     // or what the size is rounded up to, if the driver chooses the group
  std::size_t per_item = 1;  // of a size that is rounded up: how many elements a work-item takes
  bool is_guarded = false;   // the kernel compares its id with a scalar
  bool guard_includes_it = false;  // as in `id <= n`, which is most often a mistake
};

struct ScalarGuess {
  enum class Role {
    constant,    // `number`
    count,       // the same, but it bounds a loop, so sizes may depend on it
    extent,      // the axis of `dimension`
    stride,      // `number` times the axes before `dimension`
    groups,      // how many there are in `dimension`
    group_size,  // in `dimension`
  };

  Role role = Role::constant;
  double number = 1;
  std::size_t dimension = 0;
  bool is_settled = false;  // a convention of names gives it, so no other value is tried
};

struct LaunchGuess {
  std::vector<Dimension> dimensions;
  bool has_local = false;
  std::vector<ScalarGuess> scalars;  // in the order of scalars_of
  bool integers_are_indices = false;

  // Two values of an axis at which no work-group is partly idle.
  std::array<double, 2> whole_sizes(const std::string& axis) const;
  // The axes' names, each once.
  Strings axes() const;
  SizeFormula value_of(const ScalarGuess& scalar) const;
  std::string global_of(const Dimension& dimension) const;
};

// Makes the dry runs of one kernel, and counts their cost.
class DryRunner {
 public:
  DryRunner(const Program& its_program, const Function& its_kernel);

  const Program& program;
  const Function& kernel;
  const std::vector<ScalarPlace> scalars;

  // The smaller of each axis's whole sizes, and each count.
  Sample usual_sample(const LaunchGuess& guess) const;
  Trace run(const LaunchGuess& guess, const Sample& sample);
  // Whether a search should stop.
  bool is_spent() const;

 private:
  std::size_t steps_ = 0;
};

LaunchGuess guess_launch(DryRunner& runner);

// Whether a pointer is to char, uchar or void, and so may lead to anything.
bool points_to_bytes(const Type& pointer);

}  // namespace clvet::user_suite::init
