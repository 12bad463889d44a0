#pragma once

#include "harness/device_array.hpp"
#include "harness/diagnosis.hpp"
#include "harness/test.hpp"

namespace clvet {

// A wrong result, for the record and for a reproducer.
struct Mismatch {
  Bound bound;
  std::string input;
  Strings expressions;  // in C, for what came back
  std::vector<double> got;
  std::vector<std::vector<Allowed>> alternatives;
  std::string note = {};      // follows what came back: "not written"
  Strings patterns = {};      // see Tally::Evidence
  std::string got_text = {};  // for what a double does not hold
};

// A Tally that also keeps its first wrong value as C.
class Mismatches {
 public:
  template <class MakeMismatch>
  void note(bool right, MakeMismatch mismatch) {
    wrong_ += right ? 0 : 1;
    tally_.note(right, [&] { return keep(mismatch()); });
  }

  // Once all are noted, and if any is wrong, draws them in rows of `width`.
  void illustrate(std::string_view noun, std::size_t width,
                  const std::function<MapPixel(std::size_t)>& map_pixel);

  const Tally& tally() const { return tally_; }
  std::size_t wrong() const { return wrong_; }
  const std::string& c_verdict() const { return c_verdict_; }

 private:
  Tally::Evidence keep(const Mismatch& mismatch);

  Tally tally_;
  std::size_t wrong_ = 0;
  std::string c_verdict_;
};

// A trial that is a Script, with expectations of what the script leaves in its blocks.
class ScriptTrial : public Trial {
 public:
  explicit ScriptTrial(Case& context) : script(context.device), id_(context.id) {}

  // Declared before the script, which must finish its commands before their memory goes.
  std::deque<DeviceArray> arrays;
  Script script;
  std::string description;
  std::function<Trials()> shrink;

  // Guarded arrays for kernels. They are read back when the script ends, and a changed guard zone
  // or input fails the trial before any expectation is looked at.
  const DeviceArray& input(const std::string& name, const Array& contents);
  const DeviceArray& output(const std::string& name, const ElementType& type,
                            const Extents& extents);
  // With no `local`, the driver chooses the work-group size.
  void run_kernel(const Term& kernel, const std::vector<KernelArgument>& arguments,
                  const Extents& global, const Extents& local = {}, const Ordering& ordering = {});

  // Each value of an output. `input` says what a wrong one was computed from.
  void expect_values(const DeviceArray& array, const Bound& bound,
                     std::function<Allowed(std::size_t)> allowed,
                     std::function<std::string(std::size_t)> input);
  // `look` notes each value that it judges; `noun` says what they are.
  void expect(std::string noun, std::function<void(Mismatches&)> look);
  // One whole number in a block.
  void expect_number(const Bound& bound, const std::string& what, const Block& block,
                     const std::vector<Allowed>& alternatives, std::size_t index = 0);
  // A failure whose pattern begins with `pattern` breaks this rule, whichever bound caught it.
  void cite(std::string_view pattern, const Bound& bound) {
    citations_.emplace_back(pattern, bound);
  }

  std::string describe() const override { return description; }
  void upload() override { script.build(); }
  void launch() override { script.run(); }
  void download() override {}
  Verdict judge(const Bytes* reference) const override;
  Trials smaller() const override { return shrink ? shrink() : Trials{}; }
  std::string reproducer(bool has_result) const override;

 private:
  std::pair<Verdict, std::string> first_wrong() const;
  void apply_citation(Failure& failure, std::size_t wrong) const;

  CaseId id_;
  std::vector<const DeviceArray*> inputs_;
  std::vector<std::pair<std::string, std::function<void(Mismatches&)>>> expectations_;
  std::vector<std::pair<std::string, Bound>> citations_;
};

// Adds a trial that `build` will set up when its turn comes.
void add_script_trial(Trials& trials, Case& context, std::function<void(ScriptTrial&)> build);

}  // namespace clvet
