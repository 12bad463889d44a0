#include "suites/own/own_library.hpp"

#include <algorithm>
#include <functional>

#include "blas/paths.hpp"
#include "harness/installation.hpp"
#include "platform/shared_library.hpp"
#include "runtime/device_kernels.hpp"
#include "text/format.hpp"
#include "text/usage_error.hpp"

namespace clvet {
namespace {

Strings permitted_choices(const tuning::Space& space) {
  std::vector<tuning::Choice> all = {space.shipped};
  for (const tuning::Knob& knob : space.knobs) {
    std::vector<tuning::Choice> more;
    for (tuning::Choice choice : all) {
      for (const int value : knob.values) {
        choice[knob.name] = value;
        more.push_back(choice);
      }
    }
    all = std::move(more);
  }
  std::erase_if(all, std::not_fn(space.fits));
  Strings texts(all.size());
  std::ranges::transform(all, texts.begin(), [](const auto& one) { return tuning::text_of(one); });
  return texts;
}

tuning::Stored stored_form(const Candidate& candidate) {
  tuning::Stored stored = {candidate.kernel, tuning::parse_choice(candidate.choice).value(),
                           candidate.version};
  for (const std::string& text : candidate.sizes) {
    const tuning::Sizes sizes = tuning::parse_sizes(text).value();
    stored.sizes = stored.sizes.value_or(sizes).joined(sizes);
  }
  return stored;
}

}  // namespace

OwnLibrary::~OwnLibrary() {
  if (device_ != nullptr) {
    release_kernels(device_->context());
  }
}

LibraryInfo OwnLibrary::own_info() {
  return {program_path(), CLVET_VERSION};
}

Recipe OwnLibrary::own_recipe() {
  // The C++ runtime is static for the same reason as clvet's own: a driver may need a newer one.
  return {"c++ -std=c++20", ".cpp",
          fmt::format("-I{} {} -lOpenCL -pthread {}", shell_quote(include_folder()),
                      shell_quote(library_path("libclvet.a")),
                      trim("-static-libstdc++" CLVET_SANITIZER_FLAGS))};
}

Configuration OwnLibrary::take_configuration() {
  const auto kernels = kernels_for(device_->queue());
  // Only BLAS records the path that it chose. Colour has one for CPUs and one for other devices.
  const blas::Path path =
      kernels->blas_path.value_or(kernels->has_vector_units ? blas::Path::cpu : blas::Path::gpu);
  tuning::Store& tuning = kernels->tuning;
  return {blas::name_of(path), tuning.take_use_of_file() ? tuning.file().path() : "built-in",
          kernels->warnings.all()};
}

void OwnLibrary::try_out(const Candidate& candidate) {
  kernels_for(device_->queue())
      ->tuning.try_out(candidate.kernel, tuning::parse_choice(candidate.choice).value(),
                       candidate.everywhere);
}

std::vector<TunableKernel> OwnLibrary::kernels_used(const CaseId& id, bool with_choices) {
  std::vector<TunableKernel> used;
  for (const tuning::Store::Use& use : kernels_for(device_->queue())->tuning.take_used()) {
    TunableKernel& kernel = used.emplace_back(TunableKernel{
        use.name, tuning::text_of(use.choice), tuning::text_of(use.sizes), use.space->version});
    if (with_choices) {
      kernel.choices = permitted_choices(*use.space);
      for (const tuning::Choice& choice : use.unvetted) {
        add_unique(kernel.unvetted, tuning::text_of(choice));
      }
      set_tuning_checks(kernel, id, use.space->users);
    }
  }
  return used;
}

std::string OwnLibrary::store(const Candidate& candidate) {
  const tuning::File& file = kernels_for(device_->queue())->tuning.file();
  try {
    const tuning::File::Choices choices = file.read();
    if (candidate.kernel.empty()) {
      file.require_writable();
    } else {
      file.write(tuning::after_tuning(choices, stored_form(candidate)));
    }
  } catch (const tuning::DamagedFile& error) {
    throw UsageError(fmt::format("{}. Move it away to tune afresh", error.what()));
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  return file.path();
}

}  // namespace clvet
