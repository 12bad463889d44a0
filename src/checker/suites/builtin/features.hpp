// What a device offers of OpenCL C.
#pragma once

#include "harness/device.hpp"
#include "oracle/builtin/function.hpp"

namespace clvet::builtin_suite {

using namespace builtin;

class Features {
 public:
  explicit Features(const Device& device);

  Profile profile;
  // It has neither doubles nor an instruction for fma, so it builds its arithmetic from long
  // sequences of simple operations.
  bool emulates_arithmetic = false;

  // `name` is an extension, a feature macro, or "OpenCL C 2.0" for that version or any later one.
  bool offers(std::string_view name) const { return name.empty() || contains(names_, name); }
  bool offers(const ScalarType& type) const;
  // Empty if the device offers the overload, or else a reason to skip it.
  std::string lack(const Overload& overload) const;
  // Both throw Skip.
  void require(std::string_view name) const;
  void require(const ScalarType& type) const;

  // The build option for the newest version of OpenCL C. Empty for 1.2, which is the default.
  const std::string& newest_language() const { return newest_language_; }
  // The lines that enable half and double.
  std::string pragmas() const;

 private:
  void add_language(const Device& device);

  Strings names_;
  std::string newest_language_;
};

}  // namespace clvet::builtin_suite
