#include "init/guesses.hpp"

#include <bit>
#include <functional>
#include <numeric>

#include "cl/program.hpp"
#include "suites/user/source.hpp"
#include "text/format.hpp"

namespace clvet::user_suite::init {
namespace {

using Role = ScalarGuess::Role;
using Items = Dimension::Items;

// A few seconds.
constexpr std::size_t most_search_steps = 100'000'000;
constexpr double usual_count = 5;

// The work-groups that are tried for each rank, the most usual first.
const std::array<std::vector<Extents>, 3> usual_groups = {
    {{{64}, {256}, {128}, {32}, {16}, {512}},
     {{8, 8}, {16, 16}, {32, 8}, {16, 4}, {16, 8}, {32, 4}, {64, 1}, {1, 64}, {32, 32}, {4, 4}},
     {{4, 4, 4}, {64, 1, 1}, {8, 8, 1}, {16, 16, 1}}}};

// The usual names of an extent. The first names the axis if no argument does.
Strings usual_names(std::size_t rank, std::size_t axis) {
  const Strings names = {"width w cols columns nx", "height h rows ny", "depth d layers nz"};
  return split(rank == 1 ? "n count len length size num total" : names[axis], ' ');
}

// "view.strides[2]" and "nb02" both have the index 2.
struct ScalarName {
  explicit ScalarName(const std::string& name) : stem(lowercase(name.substr(name.rfind('.') + 1))) {
    const std::size_t end = stem.find_last_not_of("0123456789[]") + 1;
    if (end < stem.size()) {
      index = stem[stem.find_last_of("0123456789")] - '0';
    }
    stem.resize(end);
  }

  bool says(std::string_view parts) const {
    return std::ranges::any_of(split(parts, ' '), [&](const std::string& part) {
      return stem.find(part) != std::string::npos;
    });
  }
  bool is_one_of(const Strings& names) const { return contains(names, split(stem, '_').back()); }
  bool is_stride() const {
    return says("stride step pitch") || (stem.starts_with("ld") && stem.size() <= 3) ||
           stem.ends_with("_ld") || (stem == "nb" && index);
  }

  bool counts_bytes() const { return stem == "nb" || says("byte"); }

  std::string stem;
  std::optional<std::size_t> index;
};

bool is_whole_number(const ScalarPlace& scalar) {
  const Type& type = *scalar.type;
  return type.form == Type::Form::number && !type.number.is_real() && type.size > 1;
}

bool has_gaps(const Trace& trace) {
  return std::ranges::any_of(trace.usages, [](const Usage& usage) {
    return usage.written > 0 && usage.written < usage.end;
  });
}

class LaunchGuesser {
 public:
  explicit LaunchGuesser(DryRunner& runner) : runner_(runner) {
    guess.scalars.resize(runner.scalars.size());
    const Trace first = first_run();
    const std::size_t rank =
        std::max<std::size_t>({std::bit_width((first.ids | first.ids >> 3) & 7), 1,
                               rank_of(runner.kernel.required_group)});
    guess.has_local = first.minds_group || !runner.kernel.required_group.empty();
    guess.dimensions.resize(rank);
    set_group(guess, runner.kernel.required_group.empty() ? usual_groups[rank - 1].front()
                                                          : runner.kernel.required_group);
    follow_conventions();
    follow_quotients(first);
    follow_limits(first);
    follow_usual_names();
    name_axes();
    shape_grid(first);
    measure_strides(guess);
    search();
  }

  LaunchGuess guess;

 private:
  static std::size_t rank_of(const Extents& group) {
    return std::min<std::size_t>(
        std::find_if(group.rbegin(), group.rend(), [](auto size) { return size > 1; }).base() -
            group.begin(),
        3);
  }

  static void set_group(LaunchGuess& guess, const Extents& group) {
    for (std::size_t axis = 0; axis < std::min(guess.dimensions.size(), group.size()); ++axis) {
      guess.dimensions[axis].local = group[axis];
    }
  }

  // Two groups in each dimension, and scalars that let some work-items past their guards.
  Trace first_run() const {
    DryLaunch launch = {{8, 4, 4}, {4, 2, 2}, {8, 8, 8}};
    for (const ScalarPlace& scalar : runner_.scalars) {
      launch.scalars.push_back(ScalarName(scalar.name).says("off") ? 0 : 6);
    }
    return dry_run(runner_.program, runner_.kernel, launch);
  }

  // Each scalar that nothing has been said of yet.
  void for_each_open(const std::function<void(std::size_t, const ScalarName&)>& visit) {
    for (std::size_t i = 0; i < guess.scalars.size(); ++i) {
      if (is_whole_number(runner_.scalars[i]) && guess.scalars[i].role == Role::constant &&
          !guess.scalars[i].is_settled && guess.scalars[i].number == 1) {
        visit(i, ScalarName(runner_.scalars[i].name));
      }
    }
  }

  void follow_conventions() {
    const std::size_t rank = guess.dimensions.size();
    for_each_open([&](std::size_t i, const ScalarName& name) {
      ScalarGuess& scalar = guess.scalars[i];
      if (name.says("off start begin position origin")) {
        scalar.number = 0;
      } else if (name.is_stride()) {
        strides_.push_back(i);
        scalar = {Role::stride, 1, std::min(name.index.value_or(1), rank), name.index.has_value()};
      } else if (name.index && name.is_one_of(split("dims dim shape ne sizes extents", ' '))) {
        scalar = {*name.index < rank ? Role::extent : Role::constant, 1, *name.index, true};
      } else if (name.says("block local wg tile group") && name.says("size") && guess.has_local) {
        scalar.role = Role::group_size;
      }
    });
    for (std::size_t i = 0; i < guess.scalars.size(); ++i) {
      guess.scalars[i].number =
          runner_.scalars[i].type->number.is_real() ? 1.5 : guess.scalars[i].number;
    }
  }

  // The host folds batches into a dimension, and the kernel divides by the groups of each.
  void follow_quotients(const Trace& trace) {
    for (const auto& [group, divisor] : trace.quotients) {
      for_each_open([&, by = group, origins = divisor](std::size_t i, const ScalarName&) {
        const auto axis = static_cast<std::size_t>(std::countr_zero(by));
        if (origins == from_scalar(i) && std::has_single_bit(by) &&
            axis < guess.dimensions.size()) {
          guess.scalars[i] = {Role::groups, 1, axis};
        }
      });
    }
  }

  void follow_limit(const Limit& limit, std::size_t index) {
    ScalarGuess& scalar = guess.scalars[index];
    // A transpose pairs a group's id in one dimension with a work-item's in another.
    const Origins locals = (limit.limited & 7) != 0 ? limit.limited >> 3 & 7 : 0;
    const Origins both = (locals & limit.limited) != 0 ? locals & limit.limited : locals;
    const Origins groups = (limit.limited & from_ids) < from_local_id(0) ? limit.limited & 7 : 0;
    // In `row * width + column < n`, the limit is that of the whole grid.
    const auto axis = static_cast<std::size_t>(std::countr_zero(both != 0 ? both : groups));
    const bool is_open = scalar.role == Role::constant || scalar.role == Role::count;
    if (axis >= guess.dimensions.size()) {
      scalar = is_open && !scalar.is_settled ? ScalarGuess{Role::count, usual_count} : scalar;
      return;
    }
    if (scalar.is_settled && (scalar.role != Role::extent || both == 0)) {
      return;
    }
    scalar = is_open ? ScalarGuess{Role::extent, 1, axis} : scalar;
    Dimension& dimension = guess.dimensions[axis];
    if (!dimension.is_guarded || (both != 0 && dimension.items == Items::group_each)) {
      dimension.items = both != 0 ? Items::rounded_up : Items::group_each;
      dimension.guard_includes_it = limit.includes_it && std::has_single_bit(limit.scalars);
    }
    dimension.is_guarded = true;
  }

  void follow_limits(const Trace& trace) {
    for (const Limit& limit : trace.limits) {
      for (std::size_t i = 0; i < guess.scalars.size(); ++i) {
        const ScalarGuess& scalar = guess.scalars[i];
        if ((limit.scalars & from_scalar(i)) != 0 && (limit.limited & from_data) == 0 &&
            is_whole_number(runner_.scalars[i]) && scalar.number != 0 &&
            scalar.role <= Role::extent) {
          follow_limit(limit, i);
          break;
        }
      }
    }
  }

  void follow_usual_names() {
    const std::size_t rank = guess.dimensions.size();
    for (std::size_t axis = 0; axis < rank; ++axis) {
      for_each_open([&](std::size_t i, const ScalarName& name) {
        if (name.is_one_of(usual_names(rank, axis))) {
          guess.scalars[i] = {Role::extent, 1, axis};
        }
      });
    }
  }

  void name_axes() {
    Strings parameters;
    for (const std::size_t parameter : runner_.kernel.parameters) {
      parameters.push_back(lowercase(runner_.program.variables[parameter].name));
    }
    Strings taken = {"size", "check"};
    for (std::size_t axis = 0; axis < guess.dimensions.size(); ++axis) {
      Dimension& dimension = guess.dimensions[axis];
      for (std::size_t i = guess.scalars.size(); i-- > 0;) {
        const std::string& name = runner_.scalars[i].name;
        if (guess.scalars[i].role == Role::extent && guess.scalars[i].dimension == axis &&
            is_identifier(name) && !contains(taken, lowercase(name))) {
          dimension.axis = name;
        }
      }
      if (dimension.axis.empty()) {
        dimension.axis = usual_names(guess.dimensions.size(), axis).front();
        while (contains(parameters, dimension.axis) || contains(taken, dimension.axis)) {
          dimension.axis += "_";
        }
      }
      taken.push_back(lowercase(dimension.axis));
    }
  }

  // A group's id that no size multiplies numbers a row or the like, which the group shares.
  void shape_grid(const Trace& trace) {
    const bool has_size_argument =
        std::ranges::count(guess.scalars, Role::group_size, &ScalarGuess::role) > 0;
    for (std::size_t axis = 0; axis < guess.dimensions.size(); ++axis) {
      Dimension& dimension = guess.dimensions[axis];
      if ((trace.ids & from_group(axis)) == 0) {
        dimension.items = Items::one_group;
      } else if ((trace.scaled_groups & from_group(axis)) == 0 && !dimension.is_guarded &&
                 !has_size_argument) {
        dimension.items = Items::group_each;
      }
    }
    const Origins local_ids = trace.ids >> 3;
    if (runner_.kernel.required_group.empty() && local_ids <= 1) {
      set_group(guess, {local_ids == 1 ? usual_groups[0][0][0] : 1, 1, 1});
    }
  }

  // With a huge stride, what is left of each index shows how long a row is.
  void measure_stride(LaunchGuess& launch, std::size_t index) {
    ScalarGuess& scalar = launch.scalars[index];
    LaunchGuess probe = launch;
    probe.scalars[index] = scalar.is_settled ? scalar : ScalarGuess{Role::constant, probing_stride};
    const Sample sample = runner_.usual_sample(launch);
    const Trace trace = runner_.run(probe, sample);
    double row = 0;
    bool is_written = false;
    for (const std::size_t parameter : runner_.kernel.parameters) {
      const Usage& usage = trace.usages[parameter];
      const Type& type = *runner_.program.variables[parameter].type;
      if (((usage.read_at | usage.written_at) & from_scalar(index)) == 0) {
        continue;
      }
      const auto unit = static_cast<double>(points_to_bytes(type) ? 1 : type.target->size);
      if (scalar.is_settled) {
        const bool is_in_bytes =
            points_to_bytes(type) || ScalarName(runner_.scalars[index].name).counts_bytes();
        scalar.number = is_in_bytes ? static_cast<double>(usage.widest_access) : 1;
      } else if (usage.end > probing_stride) {
        row = std::max(row, std::ceil(usage.row_end / unit));
        is_written = is_written || usage.is_written;
      }
    }
    const double width = sample.at(launch.dimensions.front().axis);
    if (!scalar.is_settled) {
      // A read that runs a little into the next row must not get padding that would hide it.
      const double scale = is_written ? std::ceil(row / width) : std::round(row / width);
      scalar = row > width / 2 ? ScalarGuess{Role::stride, scale, 1}
                               : ScalarGuess{Role::constant, std::max(row, 1.0)};
    }
  }

  // A stride that a convention gives is measured only for its unit, which no launch changes.
  void measure_strides(LaunchGuess& launch) {
    for (std::size_t i = 0; i < launch.scalars.size() && !runner_.is_spent(); ++i) {
      if (contains(strides_, i) && (&launch == &guess || !launch.scalars[i].is_settled)) {
        measure_stride(launch, i);
      }
    }
  }

  // A launch that does nothing has no faults, so each argument that is never used counts too. The
  // lowest bit says that a result has gaps, which is a reason to change only the grid.
  std::size_t badness_of(const LaunchGuess& candidate) {
    Sample sample = runner_.usual_sample(candidate);
    Trace trace = runner_.run(candidate, sample);
    bool leaves_gaps = has_gaps(trace);
    // A kernel that takes one axis for another may be lucky at the first sizes.
    if (const Strings axes = candidate.axes(); axes.size() > 1) {
      sample[axes.front()] *= 2;
      Trace wider = runner_.run(candidate, sample);
      leaves_gaps = leaves_gaps || has_gaps(wider);
      trace.faults.merge(wider.faults);
    }
    std::size_t badness = 2 * trace.faults.size();
    bool writes = false;
    for (const std::size_t parameter : runner_.kernel.parameters) {
      const Type::Form form = runner_.program.variables[parameter].type->form;
      const Usage& usage = trace.usages[parameter];
      const bool is_used = usage.is_read || usage.is_written;
      badness += (form == Type::Form::pointer || form == Type::Form::image) && !is_used ? 6 : 0;
      writes = writes || usage.is_written;
    }
    return badness + (writes ? 0 : 10) + (leaves_gaps ? 1 : 0);
  }

  void try_change(const std::function<void(LaunchGuess&)>& change, bool is_of_grid = false) {
    const std::size_t to_beat = is_of_grid ? badness_ : badness_ / 2 * 2;
    if (to_beat == 0 || runner_.is_spent()) {
      return;
    }
    LaunchGuess candidate = guess;
    change(candidate);
    if (is_of_grid) {
      measure_strides(candidate);
    }
    if (const std::size_t badness = badness_of(candidate); badness < to_beat) {
      badness_ = badness;
      guess = std::move(candidate);
    }
  }

  static void make_square(LaunchGuess& candidate) {
    for (Dimension& dimension : candidate.dimensions) {
      dimension.axis = candidate.dimensions.front().axis;
    }
  }

  void try_other_launches() {
    const std::size_t rank = guess.dimensions.size();
    const bool is_free = guess.has_local && runner_.kernel.required_group.empty();
    for (const Extents& group : is_free ? usual_groups[rank - 1] : std::vector<Extents>()) {
      try_change([&](LaunchGuess& candidate) { set_group(candidate, group); }, true);
    }
    for (const std::size_t count : {4, 2, 8}) {
      try_change([&](LaunchGuess& candidate) { candidate.dimensions.back().per_item = count; });
    }
    try_change([](LaunchGuess& candidate) { candidate.integers_are_indices = true; });
    if (rank > 1) {
      const std::size_t last_per_item = guess.dimensions.back().per_item;
      for (const std::size_t count : {1, 4, 2, 8}) {
        try_change(
            [&](LaunchGuess& candidate) {
              make_square(candidate);
              candidate.dimensions.back().per_item = std::max(count, last_per_item);
            },
            true);
      }
    }
    for (const Extents& group :
         is_free&& rank > 1 ? usual_groups[rank - 1] : std::vector<Extents>()) {
      try_change(
          [&](LaunchGuess& candidate) {
            make_square(candidate);
            set_group(candidate, group);
          },
          true);
    }
  }

  void try_other_values(std::size_t index) {
    const bool is_count = guess.scalars[index].role == Role::count;
    std::vector<ScalarGuess> others;
    for (std::size_t axis = 0; axis < guess.dimensions.size() && !is_count; ++axis) {
      others.push_back({Role::extent, 1, axis});
    }
    for (const double number : {1, 0, 4, 16, 64}) {
      others.push_back({is_count && number > 0 ? Role::count : Role::constant, number});
    }
    others.insert(others.end(), {{Role::extent},
                                 {Role::groups},
                                 {Role::group_size},
                                 {Role::stride, 1, guess.dimensions.size()}});
    for (const ScalarGuess& other : others) {
      try_change([&](LaunchGuess& candidate) { candidate.scalars[index] = other; });
    }
  }

  // Takes any one change with which the dry run has fewer faults, until there is none.
  void search() {
    badness_ = badness_of(guess);
    for (std::size_t before = SIZE_MAX; badness_ < before;) {
      before = badness_;
      try_other_launches();
      for (std::size_t i = 0; i < guess.scalars.size(); ++i) {
        if (is_whole_number(runner_.scalars[i]) && !guess.scalars[i].is_settled &&
            guess.scalars[i].role != Role::extent) {
          try_other_values(i);
        }
      }
    }
  }

  DryRunner& runner_;
  std::vector<std::size_t> strides_;  // the scalars that are named as such
  std::size_t badness_ = 0;
};

}  // namespace

std::array<double, 2> LaunchGuess::whole_sizes(const std::string& axis) const {
  const std::size_t rank = dimensions.size();
  std::size_t unit = 1;
  for (const Dimension& dimension : dimensions) {
    if (dimension.axis == axis) {
      const std::size_t least = rank == 1 ? 256 : (rank == 2 ? 16 : 8);
      const std::size_t own = dimension.local * dimension.per_item * (rank == 1 ? 4 : 2);
      unit = std::lcm(unit,
                      dimension.items == Items::group_each
                          ? 4
                          : dimension.local * cl::divide_up(std::max(own, least), dimension.local));
    }
  }
  // Two axes of one length would hide an index that takes one for the other.
  unit *= rank == 2 && axis == dimensions.front().axis && unit < 32 ? 2 : 1;
  return {static_cast<double>(unit), static_cast<double>(unit * (rank == 1 ? 4 : 2))};
}

Strings LaunchGuess::axes() const {
  Strings names;
  for (const Dimension& dimension : dimensions) {
    add_unique(names, dimension.axis);
  }
  return names;
}

SizeFormula LaunchGuess::value_of(const ScalarGuess& scalar) const {
  const Dimension& dimension = dimensions[std::min(scalar.dimension, dimensions.size() - 1)];
  SizeFormula formula = {scalar.number};
  if (scalar.role == Role::extent) {
    formula.factors = {{dimension.axis}};
  } else if (scalar.role == Role::groups && dimension.items != Items::one_group) {
    formula.factors = {{dimension.axis, dimension.items == Items::group_each
                                            ? 1
                                            : dimension.local * dimension.per_item}};
  } else if (scalar.role == Role::group_size) {
    formula.scale = static_cast<double>(dimension.local);
  }
  for (std::size_t axis = 0; scalar.role == Role::stride && axis < scalar.dimension; ++axis) {
    formula.factors.push_back({dimensions[axis].axis});
  }
  return formula;
}

std::string LaunchGuess::global_of(const Dimension& dimension) const {
  switch (dimension.items) {
    case Items::rounded_up:
      if (dimension.per_item > 1) {
        return fmt::format("div_up({}, {}) * {}", dimension.axis,
                           dimension.local * dimension.per_item, dimension.local);
      }
      return dimension.local == 1
                 ? dimension.axis
                 : fmt::format("round_up({}, {})", dimension.axis, dimension.local);
    case Items::group_each:
      return fmt::format("{} * {}", dimension.axis, dimension.local);
    case Items::one_group:
      return std::to_string(dimension.local);
    default:
      return dimension.axis;
  }
}

DryRunner::DryRunner(const Program& its_program, const Function& its_kernel)
    : program(its_program), kernel(its_kernel), scalars(scalars_of(program, kernel)) {}

Sample DryRunner::usual_sample(const LaunchGuess& guess) const {
  Sample sample;
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    // An expression cannot name an element of an array of arrays as C does.
    if (guess.scalars[i].role == Role::count && std::ranges::count(scalars[i].name, '[') < 2) {
      sample[scalars[i].name] = guess.scalars[i].number;
    }
  }
  for (const std::string& axis : guess.axes()) {
    sample[axis] = guess.whole_sizes(axis).front();
  }
  return sample;
}

Trace DryRunner::run(const LaunchGuess& guess, const Sample& sample) {
  DryLaunch launch = {.integers_are_indices = guess.integers_are_indices};
  launch.image.fill(8);
  for (std::size_t axis = 0; axis < guess.dimensions.size(); ++axis) {
    const Dimension& dimension = guess.dimensions[axis];
    const auto size = static_cast<std::size_t>(sample.at(dimension.axis));
    const std::array<std::size_t, 4> by_items = {
        size, cl::divide_up(size, dimension.local * dimension.per_item) * dimension.local,
        size * dimension.local, dimension.local};
    launch.global[axis] = by_items.at(static_cast<std::size_t>(dimension.items));
    launch.local[axis] = guess.has_local ? dimension.local : 1;
    launch.image[axis] = size;
  }
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    const bool is_sampled =
        guess.scalars[i].role == Role::count && sample.contains(scalars[i].name);
    launch.scalars.push_back(is_sampled ? sample.at(scalars[i].name)
                                        : guess.value_of(guess.scalars[i]).at(sample));
  }
  Trace trace = dry_run(program, kernel, launch);
  steps_ += trace.steps;
  return trace;
}

bool DryRunner::is_spent() const {
  return steps_ > most_search_steps;
}

LaunchGuess guess_launch(DryRunner& runner) {
  return LaunchGuesser(runner).guess;
}

bool points_to_bytes(const Type& pointer) {
  const Type* target = pointer.target;
  return target == nullptr || target->name == "void" ||
         (target->form == Type::Form::number && target->size == 1);
}

}  // namespace clvet::user_suite::init
