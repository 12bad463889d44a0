#include "suites/blas/values.hpp"

#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint32_t largest_scalar = 3;
constexpr std::uint32_t largest_element = 4;

// Draws an integer from 1 to `amplitude`, or if that is 0 a real from 1/4 to 2, with either sign.
// It is never zero, since a zero would hide a term that was lost or misplaced.
double draw_real(std::uint32_t amplitude, Random& random) {
  const std::uint32_t bits = random.bits();
  double size = 0;
  if (amplitude > 0) {
    size = 1 + (bits >> 1) % amplitude;
  } else {
    constexpr std::array<double, 4> binades = {0.25, 0.5, 0.5, 1};
    const double fraction = (random.bits() + (bits >> 12) * 0x1p-20) * 0x1p-32;
    size = (1 + fraction) * binades.at((bits >> 1) % 4);
  }
  // A branch on the random sign would be mispredicted half of the time.
  return size * (1 - 2 * static_cast<int>(bits % 2));
}

Number draw(const Type& type, std::uint32_t amplitude, Random& random) {
  const double real = draw_real(amplitude, random);
  return {real, type.is_complex ? draw_real(amplitude, random) : 0};
}

class OperandFiller {
 public:
  OperandFiller(const BlasProblem& problem, std::span<const BlasArray> arrays,
                std::size_t longest_sum, Random& random)
      : problem_(problem), type_(*problem.type), arrays_(arrays), random_(random) {
    choose_amplitude(longest_sum);
    choose_exponents(longest_sum);
  }

  std::pair<double, std::string> fill() {
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
      if (arrays_[index].spec->role != Role::output) {
        fill_operand(index);
      }
    }
    if (problem_.nonfinite_element) {
      set_random_element(arrays_[problem_.nonfinite_element->operand],
                         problem_.nonfinite_element->value);
    }
    double quantum = problem_.integers ? std::ldexp(1.0, result_exponent_) : 0;
    if (problem_.repeated != 0) {
      quantum = problem_.routine->degree == Degree::square ? 0x1p-10 : 0x1p-5;
    }
    return {quantum, join(notes_, ", ")};
  }

 private:
  // Bounds the magnitude of a sum of `length` products of integers up to `amplitude`.
  double largest_sum(std::size_t length, std::uint32_t amplitude) const {
    const double parts = type_.is_complex ? 2 : 1;
    return parts * largest_scalar * static_cast<double>(length) * std::pow(parts * amplitude, 2);
  }

  // Takes the largest amplitude at which every sum is exact. If even 1 is too large, most products
  // are made zero.
  void choose_amplitude(std::size_t length) {
    const double capacity = std::ldexp(1.0, type_.part.format().precision);
    amplitude_ = problem_.integers ? largest_element : 0;
    while (amplitude_ > 1 && largest_sum(length, amplitude_) > capacity) {
      amplitude_ /= 2;
    }
    if (problem_.sparse) {
      period_ = length / 4 | 1;
    } else if (problem_.integers && largest_sum(length, 1) > capacity) {
      period_ = static_cast<std::size_t>(4 * largest_sum(length, 1) / capacity) | 1;
    }
  }

  void choose_exponents(std::size_t length) {
    const Degree degree = problem_.routine->degree;
    // Leave room for the growth of a sum, or of a solution and the inverses of blocks.
    int high = type_.max_exponent() - std::ilogb(largest_sum(length, largest_element)) - 1;
    int low = -type_.part.format().min_exponent;
    if (amplitude_ > 0 && amplitude_ < largest_element) {
      high = type_.max_exponent() - type_.part.format().precision;
    }
    if (degree == Degree::quotient) {
      high = low = type_.max_exponent() - 26;
    } else if (degree == Degree::weights) {
      high = low = 30;  // rotmg rescales beyond 2^24
    }
    std::ranges::transform(problem_.scaling, exponents_.begin(), [&](double scaling) {
      return static_cast<int>(scaling * (scaling > 0 ? high : low));
    });
    // A mixed type's halves have a narrower range than its results.
    for (std::size_t i = 0; i < type_.inputs.size(); ++i) {
      const Type& input = type_.of_operand(i);
      exponents_.at(i) = std::clamp(exponents_.at(i), input.part.format().min_exponent,
                                    input.max_exponent() - std::ilogb(largest_element));
    }
    result_exponent_ = exponents_[0] + (degree == Degree::linear ? 0 : exponents_[1]);
  }

  int exponent_of(std::size_t index) const {
    const Degree degree = problem_.routine->degree;
    if (index < (degree == Degree::square ? 1 : 2)) {
      return exponents_.at(index);
    }
    const bool is_scaled =
        degree != Degree::weights && arrays_[index].spec->content != Content::rotation;
    return is_scaled ? result_exponent_ : 0;
  }

  // Whether the scalar that multiplies the operand is zero.
  bool is_unread(std::size_t index) const {
    const bool is_input = arrays_[index].spec->role == Role::input;
    const bool in_place = arrays_[0].spec->structure == Structure::triangular;
    return (problem_.inputs == Inputs::alpha_zero && (is_input || in_place)) ||
           (problem_.inputs == Inputs::beta_zero && !is_input);
  }

  using Source = std::function<Number(std::size_t i, std::size_t j)>;

  void fill_operand(std::size_t index) {
    const BlasArray& array = arrays_[index];
    const std::string& name = array.spec->name;
    const double scale = std::ldexp(1.0, exponent_of(index));
    if (scale != 1) {
      notes_.push_back(fmt::format("{} times 2^{}", name, exponent_of(index)));
    }
    Source source = source_of(index);
    if (is_unread(index)) {
      notes_.push_back(name + " all nan");
      source = [](std::size_t, std::size_t) { return Number(nan, nan); };
    }
    std::byte* first = array.operand->initial(0);
    array.for_each([&](std::size_t, std::size_t i, std::size_t j, std::size_t byte) {
      Number value = source(i, j) * scale;
      if (i == j && array.spec->structure == Structure::hermitian) {
        value.imag(problem_.inputs == Inputs::unreferenced ? nan : 0);
      }
      array.type->store(first + byte, value);
    });
  }

  Source source_of(std::size_t index) {
    const BlasArray& array = arrays_[index];
    if (problem_.repeated != 0) {
      return equal_elements(array, index == 0 ? problem_.repeated : 1);
    }
    const Content content = array.spec->content;
    if (content == Content::coefficients && problem_.integers) {
      return shallow_system(array.storage);
    }
    if (content == Content::coefficients ||
        (problem_.timed && array.spec->structure == Structure::triangular)) {
      return dominant_diagonal(array.storage);
    }
    switch (content) {
      case Content::ranked:
      case Content::ordered:
        return search_vector(array.storage.rows, content == Content::ordered);
      case Content::often_zero:
        return [this](std::size_t, std::size_t) { return random_.bits() % 5 == 0 ? 0 : plain(); };
      case Content::weight:
        return [this](std::size_t, std::size_t) { return std::abs(plain()); };
      case Content::rotation:
        return rotation();
      default:
        return index == 0 && period_ > 1 ? thinned(array.storage)
                                         : [this](std::size_t, std::size_t) { return plain(); };
    }
  }

  Number plain() { return draw(type_, amplitude_, random_); }

  Source equal_elements(const BlasArray& array, double real) {
    const Number value(real, type_.is_complex ? real : 0);
    notes_.push_back(
        fmt::format("{} all {}", array.spec->name, blas_oracle::describe(value, type_.is_complex)));
    return [value](std::size_t, std::size_t) { return value; };
  }

  // Every row and column keeps one element in each period, and the very last element stays.
  Source thinned(const Outline& outline) {
    const std::size_t last = outline.rows + outline.columns - 2;
    return [this, last](std::size_t i, std::size_t j) {
      return (last - i - j) % period_ == 0 ? plain() : 0;
    };
  }

  // Each unknown has one of three levels and depends only on lower ones. The solution and the
  // inverse of any block are then integers of bounded size, so every method is exact.
  Source shallow_system(const Outline& outline) {
    const std::size_t width = std::max<std::size_t>(outline.widest_row(), 1);
    std::size_t middles_left = width < 180 ? outline.rows : (1 << 15) / width;
    const std::size_t odds = std::max<std::size_t>(3, outline.rows / (middles_left + 1));
    std::vector<std::uint32_t> levels(outline.rows);
    for (std::uint32_t& level : levels) {
      const bool is_middle = random_.bits() % odds == 0 && middles_left > 0;
      middles_left -= is_middle ? 1 : 0;
      level = is_middle ? 1 : random_.bits() % 2 * 2;
    }
    return [this, levels](std::size_t i, std::size_t j) {
      const std::uint32_t bits = random_.bits();
      const double size = i == j ? (bits % 2 == 0 ? 1 : 0.5) : (levels[i] > levels[j] ? 1 : 0);
      const double value = (bits & 2) == 0 ? size : -size;
      return type_.is_complex && (bits & 4) == 0 ? Number(0, value) : Number(value);
    };
  }

  // System::residual_bounds holds only for a diagonally dominant matrix.
  Source dominant_diagonal(const Outline& outline) {
    const double largest = type_.is_complex ? 4 : 2;
    const double scale = 1 / (4 * largest * static_cast<double>(outline.widest_row()));
    return [this, scale](std::size_t i, std::size_t j) {
      const Number value = plain();
      const double sign = std::copysign(1.0, value.real());
      if (i != j) {
        return value * scale;
      }
      return problem_.timed ? Number(sign) : value + sign;
    };
  }

  // Successive problems take five patterns. Pattern 0 has ties everywhere. The others have one
  // largest and one smallest element: at random (1), at the ends (2 and 3), or at random in a
  // vector that is negated or shifted below zero (4).
  Source search_vector(std::size_t count, bool by_value) {
    // Long vectors have their extremes at the ends, where a truncated length would show.
    const std::size_t pattern = count > 10'000 ? 2 + problem_.ordinal % 2 : problem_.ordinal % 5;
    std::size_t largest = random_.bits() % std::max<std::size_t>(count, 1);
    std::size_t smallest = random_.bits() % std::max<std::size_t>(count, 1);
    if (pattern == 2 || pattern == 3) {
      largest = pattern == 2 ? count - 1 : 0;
      smallest = count - 1 - largest;
    }
    return [=, this](std::size_t i, std::size_t) {
      const Number value = pattern > 0 && problem_.integers
                               ? search_element(i == largest, i == smallest, by_value)
                               : plain();
      // Complex numbers have no order, but all definitions of max agree on positive real ones.
      if (by_value && type_.is_complex) {
        return Number(std::abs(value.real()));
      }
      return pattern == 4 && !type_.is_complex ? value - (by_value ? 16.0 : 2.0 * value) : value;
    };
  }

  Number search_element(bool is_largest, bool is_smallest, bool by_value) {
    const Number value = plain();
    if (is_largest) {
      // The imaginary part decides, which catches a library that compares only real parts.
      return type_.is_complex && !by_value ? Number(3, -12) : Number(15);
    }
    if (is_smallest) {
      return by_value && !type_.is_complex ? -15 : 1;
    }
    const auto away = [](double part) { return part + std::copysign(2.0, part); };
    return {away(value.real()), type_.is_complex ? away(value.imag()) : 0};
  }

  // Successive problems take each of rotm's flags. The elements that it implies must not be read.
  Source rotation() {
    const int flag = problem_.timed ? -1 : static_cast<int>((problem_.ordinal / 2 + 1) % 4) - 2;
    return [this, flag](std::size_t i, std::size_t) {
      constexpr std::array<double, 5> steady = {-1, 0.6, -0.8, 0.8, 0.6};
      const bool on_diagonal = i == 1 || i == 4;
      if (i == 0 || problem_.timed) {
        return Number(i == 0 ? flag : steady.at(i));
      }
      const bool is_read = flag == -1 || flag == (on_diagonal ? 1 : 0);
      return is_read || problem_.inputs != Inputs::unreferenced ? plain() : nan;
    };
  }

  void set_random_element(const BlasArray& array, double value) {
    std::vector<std::array<std::size_t, 3>> elements;
    array.for_each([&](std::size_t, std::size_t i, std::size_t j, std::size_t byte) {
      elements.push_back({i, j, byte});
    });
    const auto [i, j, byte] = random_.pick(elements);
    array.type->store(array.operand->initial(0) + byte, value);
    notes_.push_back(fmt::format("{}({}, {}) = {}", array.spec->name, i, j, value));
  }

  const BlasProblem& problem_;
  const Type& type_;
  std::span<const BlasArray> arrays_;
  Random& random_;
  std::uint32_t amplitude_ = 0;
  std::size_t period_ = 1;
  std::array<int, 2> exponents_ = {};
  int result_exponent_ = 0;
  Strings notes_;
};

}  // namespace

Number draw_scalar(const Type& type, bool integer, Random& random) {
  return type.round(draw(type, integer ? largest_scalar : 0, random));
}

Bytes poison(const BlasProblem& problem, const Type& type) {
  // Only `unreferenced` uses NaN, so a library that reads and discards fails that case alone.
  const double value = problem.inputs == Inputs::unreferenced ? nan : -1234;
  Bytes bytes(type.size());
  type.store(bytes.data(), {value, value});
  return bytes;
}

std::pair<double, std::string> fill_operands(const BlasProblem& problem,
                                             std::span<const BlasArray> arrays,
                                             std::size_t longest_sum, Random& random) {
  return OperandFiller(problem, arrays, longest_sum, random).fill();
}

}  // namespace clvet::blas_suite
