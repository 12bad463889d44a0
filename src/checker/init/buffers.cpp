#include "init/buffers.hpp"

#include "text/format.hpp"

namespace clvet::user_suite::init {
namespace {

// Enough for a table that any byte indexes.
constexpr double room_for_unknown_index = 256;
constexpr std::size_t most_counts = 4;

std::vector<Sample> combinations_of(const Sample& usual,
                                    const std::map<std::string, std::vector<double>>& axes) {
  std::vector<Sample> samples = {usual};
  for (const auto& [name, values] : axes) {
    std::vector<Sample> more;
    for (const Sample& sample : samples) {
      for (const double value : values) {
        more.emplace_back(sample)[name] = value;
      }
    }
    samples = std::move(more);
  }
  return samples;
}

void merge(Usage& all, const Usage& one) {
  all.is_read = all.is_read || one.is_read;
  all.is_written = all.is_written || one.is_written;
  all.is_atomic = all.is_atomic || one.is_atomic;
  all.is_exchanged = all.is_exchanged || one.is_exchanged;
  all.has_unknown_index = all.has_unknown_index || one.has_unknown_index;
  all.read_at |= one.read_at;
  all.written_at |= one.written_at;
  if (all.lane == nullptr && (one.is_read || one.is_written)) {
    all.lane = one.lane;
    all.image_suffix = one.image_suffix;
  }
}

// Behind a pointer to bytes lies whatever the kernel reads and writes there.
const Type* element_of(const Type& pointer, const Usage& usage) {
  if (points_to_bytes(pointer) && usage.lane != nullptr && usage.lane->size > 1) {
    return usage.lane;
  }
  return pointer.target->name == "void" ? &number_type(scalar::u8) : pointer.target;
}

class BufferGuesser {
 public:
  BufferGuesser(DryRunner& runner, LaunchGuess& launch)
      : runner_(runner), launch_(launch), usual_(runner.usual_sample(launch)) {
    for (const std::string& axis : launch.axes()) {
      const auto [small, large] = launch.whole_sizes(axis);
      guesses.axes[axis] = {small, large};
    }
    fit_sizes();
    for (const std::string& axis : launch.axes()) {
      add_ragged_sizes(axis);
    }
    if (!has_suspect_guard_) {
      while (drop_faulty_size()) {
      }
    }
    settle_roles();
  }

  BufferGuesses guesses;

 private:
  const Variable& variable(std::size_t number) const { return runner_.program.variables[number]; }
  bool is_image(std::size_t number) const {
    return variable(number).type->form == Type::Form::image;
  }

  // How the global size is rounded may change, so that is part of the key.
  const Trace& trace_at(const Sample& sample) {
    Strings globals;
    for (const Dimension& dimension : launch_.dimensions) {
      globals.push_back(launch_.global_of(dimension));
    }
    const auto [entry, is_new] = traces_.try_emplace({sample, globals});
    if (is_new) {
      entry->second = runner_.run(launch_, sample);
    }
    return entry->second;
  }

  double need_of(std::size_t parameter, const Sample& sample) {
    const BufferGuess& buffer = guesses.by_parameter.at(parameter);
    const Usage& usage = buffer.usage;
    double end = trace_at(sample).usages[parameter].end;
    // A small run may have drawn none of the larger indices that the data can hold.
    if (!launch_.integers_are_indices) {
      end = std::max(end, trace_at(usual_).usages[parameter].data_end);
    }
    return std::max(std::ceil(end / static_cast<double>(buffer.element->size)),
                    usage.has_unknown_index ? room_for_unknown_index : 0);
  }

  // The axes, whole or divided by a group's size or a vector's, and the counts.
  std::vector<Factor> factors(Strings& counts) const {
    std::vector<Factor> all;
    for (const std::string& axis : launch_.axes()) {
      all.push_back({axis});
    }
    for (const auto& [name, value] : usual_) {
      if (!guesses.axes.contains(name) && counts.size() < most_counts) {
        all.push_back({counts.emplace_back(name)});
      }
    }
    for (const Dimension& dimension : launch_.dimensions) {
      for (const std::size_t divisor : std::set<std::size_t>{2, 4, dimension.local}) {
        all.push_back({dimension.axis, divisor});
      }
    }
    return all;
  }

  void fit_sizes() {
    Strings counts;
    const std::vector<Factor> candidates = factors(counts);
    std::vector<Need> needs;
    for (const Sample& sample : combinations_of(usual_, guesses.axes)) {
      needs.push_back({sample, 0, true});
    }
    for (const std::string& count : counts) {
      needs.emplace_back(Need{usual_, 0, false}).sample[count] *= 2;
    }
    for (const std::size_t parameter : runner_.kernel.parameters) {
      const Type& type = *variable(parameter).type;
      if (type.form != Type::Form::pointer && !is_image(parameter)) {
        continue;
      }
      BufferGuess& buffer = guesses.by_parameter[parameter];
      for (const Need& need : needs) {
        merge(buffer.usage, need.is_tested ? trace_at(need.sample).usages[parameter] : Usage());
      }
      if (is_image(parameter)) {
        continue;
      }
      buffer.element = element_of(type, buffer.usage);
      for (Need& need : needs) {
        need.size = need_of(parameter, need.sample);
      }
      const bool is_used = buffer.usage.is_read || buffer.usage.is_written;
      buffer.size = is_used && !buffer.usage.has_unknown_index ? fit_size(needs, candidates)
                                                               : roomy_size(parameter, needs);
    }
  }

  // For a buffer whose indices were not followed: an element for each work-item at the least.
  SizeFormula roomy_size(std::size_t parameter, const std::vector<Need>& needs) {
    const bool is_local = variable(parameter).has("local");
    SizeFormula size;
    for (const Dimension& dimension : launch_.dimensions) {
      is_local ? void(size.scale *= static_cast<double>(dimension.local))
               : size.factors.push_back({dimension.axis});
    }
    for (const Need& need : needs) {
      size.addend += std::max(need.size - size.at(need.sample), 0.0);
    }
    const bool is_unknown = guesses.by_parameter.at(parameter).usage.has_unknown_index;
    guesses.doubts.push_back(fmt::format("set the size of {}; {}", variable(parameter).name,
                                         is_unknown
                                             ? "its indices could not be followed"
                                             : "the kernel does not use it with these values"));
    if (is_unknown) {
      size.addend = std::max(size.addend, room_for_unknown_index);
    }
    return size;
  }

  // The name of something that goes wrong at this sample and not at the usual one.
  std::string casualty_at(const Sample& sample) {
    for (const auto& fault : trace_at(sample).faults) {
      if (!trace_at(usual_).faults.contains(fault)) {
        return fault.second >= Fault::division_by_zero ? "a loop or a division"
                                                       : variable(fault.first).name;
      }
    }
    for (const auto& [parameter, buffer] : guesses.by_parameter) {
      if (!is_image(parameter) && !buffer.usage.has_unknown_index &&
          ((buffer.usage.read_at | buffer.usage.written_at) & from_data) == 0 &&
          need_of(parameter, sample) > buffer.size.at(sample)) {
        return variable(parameter).name;
      }
    }
    return "";
  }

  void set_items(const std::string& axis, Dimension::Items from, Dimension::Items to) {
    for (Dimension& dimension : launch_.dimensions) {
      dimension.items = dimension.axis == axis && dimension.items == from ? to : dimension.items;
    }
  }

  // Small and odd sizes find the most, but a kernel that needs whole groups has no fault there.
  void add_ragged_sizes(const std::string& axis) {
    using enum Dimension::Items;
    bool is_suspect = false;
    for (const Dimension& dimension : launch_.dimensions) {
      if (dimension.axis == axis && dimension.items == exact && launch_.has_local) {
        return;
      }
      is_suspect = is_suspect || (dimension.axis == axis && dimension.guard_includes_it);
    }
    const bool is_first = axis == launch_.dimensions.front().axis;
    const std::array odd_by_rank = {61.0, is_first ? 37.0 : 19.0, is_first ? 11.0 : 5.0};
    Sample odd = usual_;
    odd[axis] = odd_by_rank.at(launch_.dimensions.size() - 1);
    if (!is_suspect && !launch_.has_local && !casualty_at(odd).empty()) {
      set_items(axis, rounded_up, exact);
    }
    std::vector<double>& values = guesses.axes[axis];
    if (const std::string casualty = casualty_at(odd); !is_suspect && !casualty.empty()) {
      guesses.doubts.push_back(fmt::format(
          "add {} = {} if the kernel should take it; it seems to go wrong with {} there", axis,
          odd[axis], casualty));
      return;
    }
    values.front() = odd[axis];
    std::ranges::sort(values);
    Sample one = usual_;
    one[axis] = 1;
    if (axis == launch_.axes().back() && (is_suspect || casualty_at(one).empty())) {
      values.insert(values.begin(), 1);
    }
    has_suspect_guard_ = has_suspect_guard_ || is_suspect;
  }

  // Each size has been tried alone, and two of them may still go wrong together.
  bool drop_faulty_size() {
    for (const Sample& sample : combinations_of(usual_, guesses.axes)) {
      if (std::ranges::includes(trace_at(usual_).faults, trace_at(sample).faults)) {
        continue;
      }
      for (auto& [axis, values] : guesses.axes) {
        if (values.size() > 1 && sample.at(axis) != usual_.at(axis)) {
          return std::erase(values, sample.at(axis)) > 0;
        }
      }
    }
    return false;
  }

  double pixels_at(const Sample& sample) const {
    double pixels = 1;
    for (const Dimension& dimension : launch_.dimensions) {
      pixels *= sample.at(dimension.axis);
    }
    return pixels;
  }

  void settle_role(std::size_t parameter, BufferGuess& buffer, const std::vector<Sample>& samples) {
    for (const Sample& sample : samples) {
      merge(buffer.usage, trace_at(sample).usages[parameter]);
      if (!is_image(parameter) && !has_suspect_guard_) {
        buffer.size.addend += std::max(need_of(parameter, sample) - buffer.size.at(sample), 0.0);
      }
    }
    const Usage& usage = buffer.usage;
    const bool is_written_whole = std::ranges::all_of(samples, [&](const Sample& sample) {
      return trace_at(sample).usages[parameter].written >=
             (is_image(parameter)
                  ? pixels_at(sample)
                  : buffer.size.at(sample) * static_cast<double>(buffer.element->size));
    });
    const Variable& declared = variable(parameter);
    const bool is_used = usage.is_read || usage.is_written;
    const bool cannot_be_written = is_image(parameter)
                                       ? !declared.has("write_only") && !declared.has("read_write")
                                       : declared.has("const") || declared.has("constant");
    if (declared.has("local")) {
      buffer.kind = Kind::local;
    } else if (!usage.is_written && (cannot_be_written || (is_used && is_complete_))) {
      buffer.kind = Kind::input;
    } else {
      buffer.kind = !usage.is_read && is_written_whole ? Kind::output : Kind::in_out;
    }
  }

  // A size that follows the kernel would hide an access that is too far at every size.
  void doubt_excess(std::size_t parameter, const BufferGuess& buffer) {
    const Usage& usage = buffer.usage;
    if (buffer.kind != Kind::local && buffer.size.addend > 0 && !buffer.size.factors.empty() &&
        (usage.is_read || usage.is_written) && !usage.has_unknown_index) {
      guesses.doubts.push_back(
          fmt::format("see that the host allocates the + {} in the size of {}; if not, remove it",
                      buffer.size.addend, variable(parameter).name));
    }
  }

  void settle_roles() {
    const std::vector<Sample> samples = combinations_of(usual_, guesses.axes);
    is_complete_ = std::ranges::none_of(samples, [&](const Sample& sample) {
      return trace_at(sample).faults.contains({0, Fault::too_long});
    });
    if (!is_complete_) {
      guesses.doubts.emplace_back("check every size; the kernel ran too long to be followed");
    }
    for (auto& [parameter, buffer] : guesses.by_parameter) {
      settle_role(parameter, buffer, samples);
      doubt_excess(parameter, buffer);
    }
  }

  DryRunner& runner_;
  LaunchGuess& launch_;
  const Sample usual_;
  std::map<std::pair<Sample, Strings>, Trace> traces_;
  bool has_suspect_guard_ = false;
  bool is_complete_ = true;
};

}  // namespace

BufferGuesses guess_buffers(DryRunner& runner, LaunchGuess& launch) {
  return BufferGuesser(runner, launch).guesses;
}

}  // namespace clvet::user_suite::init
