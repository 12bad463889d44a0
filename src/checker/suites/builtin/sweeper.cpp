#include "suites/builtin/sweeper.hpp"

#include <bit>

#include "suites/builtin/program.hpp"
#include "text/format.hpp"

namespace clvet::builtin_suite {
namespace {

constexpr std::string_view sweep_source =
#include "sweep.cl.inc"
    ;

// MPFR takes as long for one sample as a GPU does for a million floats.
constexpr std::uint32_t runs_for_a_sample = 256;

std::string definitions_for(const Overload& overload) {
  const ScalarType& result = overload.result();
  std::string body = "return " + overload.expression() + ";";
  if (overload.stored) {
    body = fmt::format("{0} stored = 0;\n  {0}* p = &stored;\n  {1} returned = {2};\n  return {3};",
                       overload.stored->name, overload.returned->name, overload.expression(),
                       overload.function->judges_stored ? "stored" : "returned");
  }
  return fmt::format(
      "#define RESULT {0}\n#define BITS_OF(r) as_{1}(r)\n#define DOUBLE_OF(r) {2}\n"
      "{0} evaluate(float x) {{\n  {3}\n}}\n",
      result.name, scalar::find('u', result.size)->name,
      result == scalar::f32 ? "widened(as_uint(r))" : "(double)(r)", body);
}

// The buffer is filled first, so that a work-item that writes nothing is seen.
template <class Element>
cl::Memory upload(const Device& device, const std::vector<Element>& elements) {
  cl::Memory buffer = device.allocate(elements.size() * sizeof(Element));
  device.write(buffer.get(), 0, std::as_bytes(std::span(elements)));
  return buffer;
}

}  // namespace

Sweeper::Sweeper(Device& device, const Features& features, const Overload& overload)
    : device_(device),
      result_(overload.result()),
      screen_(overload, features.profile),
      has_doubles_(features.offers(scalar::f64) && features.offers(scalar::u64)),
      source_(features.pragmas() + (has_doubles_ ? screen_.source() : "") +
              definitions_for(overload) + std::string(sweep_source)),
      options_(build_options(*overload.function, features)) {}

Screened Sweeper::screen_runs(const Runs& runs, std::uint32_t salt) {
  return has_doubles_ ? screen_on_device(runs, salt) : screen_on_host(runs, salt);
}

void Sweeper::launch(cl_kernel kernel, std::size_t items) {
  constexpr std::size_t usual_group_size = 64;
  const std::size_t group = std::min(items, cl::fit_group(kernel, device_.id(), usual_group_size));
  cl::enqueue(device_.queue(), kernel, {{items, 1}, {group, 1}});
}

Array Sweeper::raw_results(const Runs& runs) {
  Array results(result_, {std::size_t{runs.count} * runs.length});
  std::ranges::fill(results.bytes, std::byte{background_byte});
  const cl::Memory buffer = upload(device_, results.bytes);
  cl_kernel kernel = device_.kernels().kernel(source_, options_, "raw_results");
  cl::set_arguments(kernel, runs.first, runs.length, runs.spacing, buffer.get());
  launch(kernel, results.count());
  device_.read(buffer.get(), 0, results.bytes);
  return results;
}

Screened Sweeper::screen_on_device(const Runs& runs, std::uint32_t salt) {
  Screened screened = {std::vector<RunSummary>(runs.count),
                       std::vector<ScreenSample>(cl::divide_up(runs.count, runs_for_a_sample))};
  const cl::Memory summaries = upload(device_, screened.runs);
  const cl::Memory samples = upload(device_, screened.samples);
  cl_kernel kernel = device_.kernels().kernel(source_, options_, "screen_runs");
  cl::set_arguments(kernel, runs.first, runs.length, runs.spacing, runs_for_a_sample, salt,
                    summaries.get(), samples.get());
  launch(kernel, runs.count);
  device_.read(summaries.get(), 0, std::as_writable_bytes(std::span(screened.runs)));
  device_.read(samples.get(), 0, std::as_writable_bytes(std::span(screened.samples)));
  return screened;
}

Screened Sweeper::screen_on_host(const Runs& runs, std::uint32_t salt) {
  // This many results at a time take a few megabytes.
  const std::uint32_t runs_at_once = std::clamp((1U << 20) / runs.length, 1U, runs.count);
  Screened screened;
  Array results(result_, {0});
  for (std::uint32_t run = 0; run < runs.count; ++run) {
    const std::uint32_t first = runs.first + run * runs.spacing;
    if (run % runs_at_once == 0) {
      results = raw_results({first, runs_at_once, runs.length, runs.spacing});
    }
    RunSummary summary = {.error = -1, .tried = runs.length};
    for (std::uint32_t i = 0; i < runs.length; ++i) {
      const std::size_t index = std::size_t{run % runs_at_once} * runs.length + i;
      const Screen::Estimate estimate = screen_.estimate(first + i, results.number(index));
      if (screen_.is_suspect(estimate.error)) {
        ++(estimate.is_special ? summary.special_suspects : summary.suspects);
      }
      const double error = estimate.is_special ? 0 : estimate.error;
      if (error > summary.error) {
        summary.result = result_.load_bits(results.at(index));
        summary.input = first + i;
        summary.error = static_cast<float>(error);
      }
    }
    screened.runs.push_back(summary);
    if (run % runs_for_a_sample == 0) {
      const std::uint32_t input = first + (run + salt) % runs.length;
      screened.samples.push_back({screen_.value(std::bit_cast<float>(input)), input});
    }
  }
  return screened;
}

}  // namespace clvet::builtin_suite
