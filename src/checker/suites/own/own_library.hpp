// libclvet as a subject: what its colour and BLAS adapters share.
#pragma once

#include "harness/tunable.hpp"

namespace clvet {

class OwnLibrary : public Tunable {
 public:
  ~OwnLibrary() override;

  Configuration take_configuration() override;
  void try_out(const Candidate& candidate) override;
  std::vector<TunableKernel> kernels_used(const CaseId& id, bool with_choices) override;
  std::string store(const Candidate& candidate) override;

 protected:
  static LibraryInfo own_info();
  static Recipe own_recipe();

  void attach(const Device& device) { device_ = &device; }
  const Device& device() const { return *device_; }

  // Names the cases that a tuned choice must pass, for a kernel that the benchmark `id` has used.
  // `users` is as in tuning::Space.
  virtual void set_tuning_checks(TunableKernel& kernel, const CaseId& id,
                                 const std::string& users) const = 0;

 private:
  const Device* device_ = nullptr;
};

}  // namespace clvet
