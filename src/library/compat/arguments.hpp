// What CLBlast and CBLAS have in common: the same flags, with the same numeric values.
#pragma once

#include "clvet/blas_classic.hpp"

namespace clvet::compat {

using blas::Type;
using blas::classic::Call;
using blas::untyped::Scalar;

std::size_t size_of(Type type);
bool is_complex(Type type);
// The value of one element in host memory.
Scalar number(const void* address, Type type) noexcept;

// Takes a call's arguments one by one, in the order of its parameters.
class Arguments {
 public:
  void layout(int code) noexcept;
  void side(int code) noexcept;
  void triangle(int code) noexcept;
  void diagonal(int code) noexcept;
  void transpose(int code) noexcept;

 protected:
  // The first illegal argument.
  struct Refusal {
    int position;  // from 1
    const char* rule;
  };

  Arguments(const char* routine_name, Type element_type) noexcept;
  ~Arguments();

  // Moves on to the next parameter, and records it if it is the first illegal one.
  void require(bool is_legal, const char* rule) noexcept;
  void accept() noexcept { require(true, ""); }

  const char* routine;
  Type type;
  Call call;
  std::optional<Refusal> refusal;

 private:
  // For a flag whose legal values are `first` and `first + 1`: checks `code`, and returns whether
  // it is the second.
  bool is_second(int code, int first, const char* rule) noexcept;

  int position_ = 0;
  std::size_t transposes_ = 0;
};

// The transposition flags, which each interface also interprets in its own way.
namespace code {
constexpr int no_transpose = 111;
constexpr int plain_transpose = 112;
constexpr int conjugate_transpose = 113;
}  // namespace code

}  // namespace clvet::compat
