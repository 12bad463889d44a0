#pragma once

#include "harness/test.hpp"
#include "record/protocol.hpp"

namespace clvet {

// What an Implementation must also be for `clvet tune`.
class Tunable {
 public:
  virtual ~Tunable() = default;

  // What has served the calls since this was last asked.
  virtual Configuration take_configuration() = 0;
  // Until the next call, the kernel takes this choice.
  virtual void try_out(const Candidate& candidate) = 0;
  // Those that have run since `try_out`. Listing their choices takes time.
  virtual std::vector<TunableKernel> kernels_used(const CaseId& id, bool with_choices) = 0;
  // Returns the file. With no kernel named it only makes sure that it could. Throws UsageError.
  virtual std::string store(const Candidate& candidate) = 0;
};

}  // namespace clvet
