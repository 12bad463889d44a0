#include "suites/user/reproducer.hpp"

#include <utility>

#include "harness/c_text.hpp"
#include "suites/user/source_tree.hpp"
#include "text/format.hpp"

namespace clvet::user_suite {
namespace {

using Form = Violation::Form;

constexpr std::string_view definitions =
#include "guarded.c.in.inc"
    ;

constexpr std::size_t most_embedded_mebibytes = 16;
constexpr int tries_at_a_race = 200;

CType bits_type(const ElementType& type) {
  if (type.size <= 2) {
    return type.size == 1 ? CType::u8 : CType::u16;
  }
  return type.size == 4 ? CType::u32 : CType::u64;
}

// In numbers where C can say them exactly.
std::string c_values(const ElementType& type, const std::string& name, const Bytes& bytes) {
  bool is_plain = type.name == "float" || type.name == "int";
  for (std::size_t i = 0; is_plain && i < bytes.size(); i += type.size) {
    is_plain = !std::isnan(type.load(&bytes[i]));
  }
  return c_array(is_plain ? (type.is_real() ? CType::f32 : CType::i32) : bits_type(type), name,
                 bytes);
}

std::string c_extents(const std::string& name, const Extents& extents) {
  return fmt::format("const size_t {}[] = {{{}}};\n", name,
                     join(split(describe(extents), 'x'), ", "));
}

// The statements for one Run, whose names begin with `prefix`.
class Transcript {
 public:
  Transcript(const Session& session, const Run& run, std::string prefix)
      : session_(session), run_(run), prefix_(std::move(prefix)) {}

  std::string name(std::size_t slot) const { return prefix_ + "_" + slots()[slot].name(); }

  // `number` ends the names of the program's definitions.
  std::string set_up(const EmbeddedProgram& program, std::size_t number) const {
    const KernelLaunch& call = *run_.call;
    std::string text = fmt::format(
        "\ncl_kernel {0}_kernel = NULL;\nCHECK({1}context, device, source{2}, {3}, \"{4}\", "
        "&{0}_kernel));\n",
        prefix_,
        program.entries.empty() ? "build(" : fmt::format("build_in_tree(files{}, ", number), number,
        c_string(program.options), call.kernel);
    std::size_t position = 0;
    for (const std::size_t slot : call.written->arguments) {
      const auto [statements, argument] = set_up_argument(slot);
      text += fmt::format("{}CHECK(clSetKernelArg({}_kernel, {}, {}));\n", statements, prefix_,
                          position++, argument);
    }
    text += c_extents(prefix_ + "_global", call.global);
    if (!run_.local.empty()) {
      return text + c_extents(prefix_ + "_local", run_.local);
    }
    return text + fmt::format(
                      "size_t {0}_local[3] = {{0, 0, 0}};\n"
                      "CHECK(clGetKernelWorkGroupInfo({0}_kernel, device, "
                      "CL_KERNEL_COMPILE_WORK_GROUP_SIZE,\n"
                      "    sizeof {0}_local, {0}_local, NULL));\n",
                      prefix_);
  }

  std::string launch() const {
    std::string uploads;
    std::string downloads;
    for (const std::size_t slot : run_.call->written->arguments) {
      if (is_memory(slots()[slot].kind())) {
        uploads += fmt::format("CHECK(upload(queue, &{}));\n", name(slot));
        downloads += fmt::format("CHECK(download(queue, &{}));\n", name(slot));
      }
    }
    return fmt::format(
        "{1}CHECK(clEnqueueNDRangeKernel(queue, {0}_kernel, {2}, NULL, {0}_global,\n"
        "    {3}, 0, NULL, NULL));\nCHECK(clFinish(queue));\n{4}",
        prefix_, uploads, run_.call->global.size(),
        fmt::format(
            fmt::runtime(run_.local.empty() ? "{0}_local[0] > 0 ? {0}_local : NULL" : "{0}_local"),
            prefix_),
        downloads);
  }

  // The C for a value after the launch.
  std::string value(std::size_t slot, const std::string& index) const {
    const std::string_view type = slots()[slot].type.name;
    const std::string stored = fmt::format("AT(cl_{}, {}, {})", type, name(slot), index);
    return type == "half" ? "cl_half_to_float(" + stored + ")" : stored;
  }

 private:
  const std::vector<Slot>& slots() const { return run_.problem->slots; }

  // Its statements, and the size and address for clSetKernelArg.
  std::pair<std::string, std::string> set_up_argument(std::size_t index) const {
    const Slot& slot = slots()[index];
    const std::string own = name(index);
    if (slot.kind() == Kind::local) {
      return {"", fmt::format("{}, NULL", slot.size())};
    }
    if (slot.kind() == Kind::scalar) {
      return {c_values(slot.type, own, slot.value), fmt::format("sizeof {0}, {0}", own)};
    }
    if (slot.kind() == Kind::sampler) {
      return {fmt::format("cl_sampler {} = clCreateSampler(context, {}, {:#x}, {:#x}, &status);\n"
                          "CHECK(status);\n",
                          own, slot.sampler.normalized, slot.sampler.address, slot.sampler.filter),
              "sizeof(cl_sampler), &" + own};
    }
    std::string text =
        c_values(slot.type, "prefill_" + own,
                 prefill_pattern(slot.name(), slot.type, run_.prefill).bytes) +
        fmt::format("Guarded {0} = guarded({1}, {2}, prefill_{0}, sizeof prefill_{0}, {3});\n", own,
                    slot.size(), slot.image ? 0 : guard_size(session_.context.device, slot.size()),
                    session_.contents[index] ? "contents_" + slot.name() : "NULL");
    if (const auto& image = slot.image) {
      const auto [x, y, z] = region_of(slot.extents);
      text += fmt::format("CHECK(create_image(context, &{}, {:#x}, {:#x}, {:#x}, {}, {}, {}));\n",
                          own, image->type, image->format.image_channel_order,
                          image->format.image_channel_data_type, x, y, z);
    } else {
      text += fmt::format("CHECK(create_buffer(context, &{}));\n", own);
    }
    return {text, fmt::format("sizeof(cl_mem), &{}.argument", own)};
  }

  const Session& session_;
  Run run_;
  std::string prefix_;
};

// Statements that return 1 if `condition` holds.
std::string c_finding(const std::string& condition, const std::string& got,
                      const std::string& expected) {
  return fmt::format("if ({}) {{\n  puts({});\n  return 1;\n}}\nputs({});\nreturn 0;\n", condition,
                     c_string(fmt::format("got      {}\nexpected {}", got, expected)),
                     c_string(fmt::format("got      {0}\nexpected {0}", expected)));
}

// Statements that return 1 if the two runs differ in stored value `k`.
std::string c_difference(const Violation& violation, const Transcript& first,
                         const Transcript& second) {
  const Slot& slot = violation.run.problem->slots[violation.slot];
  const std::string one = first.value(violation.slot, "k");
  const std::string other = second.value(violation.slot, "k");
  return fmt::format(
      "const double apart = (double)({0} > {1} ?\n    {0} - ({2}){1} :\n    {1} - ({2}){0});\n"
      "if ({0} != {1} && !(apart <= {3}){4}) {{\n"
      "  printf(\"got      %.10g and %.10g for value %zu of {5}\\nexpected at most {3} "
      "apart\\n\",\n"
      "      (double){0}, (double){1}, k);\n  return 1;\n}}\n",
      one, other, slot.type.is_wide_integer() ? "cl_ulong" : "double", c_number(violation.slack),
      slot.type.is_real() ? fmt::format(" &&\n    !(isnan({}) && isnan({}))", one, other) : "",
      slot.name());
}

std::string indented(const std::string& statements) {
  return "  " + join(split(trim(statements), '\n'), "\n  ") + "\n";
}

std::string verdict_of(const Violation& violation, const Transcript& first,
                       const Transcript& second) {
  const Slot& slot = violation.run.problem->slots[violation.slot];
  const std::string array = first.name(violation.slot);
  const std::size_t lanes = slot.type.lanes;
  const std::size_t index =
      violation.index / lanes * slot.type.stored_lanes() + violation.index % lanes;
  const std::string value = first.value(violation.slot, std::to_string(index));
  const std::string agreed = "puts(\"the results agree, as expected\");\nreturn 0;\n";
  switch (violation.form) {
    case Form::overrun:
      return c_finding(fmt::format("!is_unchanged(&{0}, 0, {0}.guard) ||\n"
                                   "    !is_unchanged(&{0}, {0}.guard + {0}.size, {0}.guard)",
                                   array),
                       "a write outside " + slot.name(), "no write outside it");
    case Form::changed_input:
      return c_finding(fmt::format("!is_unchanged(&{0}, {0}.guard, {0}.size)", array),
                       "a change in " + slot.name(), "no change");
    case Form::unwritten:
      return c_finding(fmt::format("is_unchanged(&{0}, {0}.guard + {1}, {2})", array,
                                   index * slot.type.size, slot.type.size),
                       fmt::format("value {} of {} as it was before", index, slot.name()),
                       "a value that the kernel wrote");
    case Form::wrong_value:
      if (violation.exact) {
        return "// How far it is from the right value.\n" +
               c_verdict({fmt::format("(double)(cl_long)((cl_ulong){} - {}ull)", value,
                                      *violation.exact)},
                         {{Allowed::near(0, violation.slack)}});
      }
      return c_verdict({"(double)" + value}, {{violation.allowed}});
    case Form::difference:
      return fmt::format("{}const size_t k = {};\n{}{}", second.launch(), index,
                         c_difference(violation, first, second), agreed);
    default:
      const std::string each =
          fmt::format("for (size_t k = 0; k < {}; {}) {{\n{}}}\n", slot.size() / slot.type.size,
                      lanes == 3 ? "k += k % 4 == 2 ? 2 : 1" : "++k",
                      indented(c_difference(violation, first, second)));
      return fmt::format("for (int again = 0; again < {}; ++again) {{\n{}}}\n{}", tries_at_a_race,
                         indented(second.launch() + each), agreed);
  }
}

}  // namespace

std::string write_reproducer(const Session& session, const std::optional<Violation>& violation) {
  const FileProblem& problem = session.problem;
  Reproducer program = {session.context.id.str(), session.describe(), std::string(definitions)};
  std::size_t size = 0;
  for (std::size_t i = 0; i < problem.slots.size(); ++i) {
    if (const auto& contents = session.contents[i]) {
      if (size += contents->bytes.size(); size > most_embedded_mebibytes << 20) {
        throw Skip("its inputs are too large to write out as a program; choose a smaller case");
      }
      program.statements +=
          c_values(contents->type, "contents_" + problem.slots[i].name(), contents->padded());
    }
  }
  Strings sources;
  bool has_tree = false;
  const auto set_up = [&](const Run& run, const std::string& prefix) {
    const EmbeddedProgram embedded = embed_program(*problem.file, *run.call);
    const std::string whole = embedded.source + embedded.entries;
    const std::size_t number = std::ranges::find(sources, whole) - sources.begin() + 1;
    if (number > sources.size()) {
      sources.push_back(whole);
      if (!embedded.entries.empty()) {
        program.definitions += std::exchange(has_tree, true) ? "" : tree_definitions();
        program.definitions +=
            fmt::format("\nstatic const Entry files{}[] = {{\n{}}};\n", number, embedded.entries);
      }
      program.definitions += fmt::format("\nstatic const char source{}[] =\n    {};\n", number,
                                         c_string(embedded.source));
    }
    Transcript transcript(session, run, prefix);
    program.statements += transcript.set_up(embedded, number);
    return transcript;
  };
  const Transcript first = set_up(violation ? violation->run : session.run(), "first");
  program.statements += first.launch();
  if (violation) {
    program.verdict = verdict_of(*violation, first,
                                 violation->other ? set_up(*violation->other, "second") : first);
    return c_program(session.context.device, program);
  }
  // Any of the case's launches may be the one.
  std::map<std::string, Run> others = {{"second", session.run(Prefill::negative)},
                                       {"third", session.run(Prefill::not_a_number)}};
  if (problem.reference) {
    others.emplace("reference", Run{&problem, &*problem.reference, Prefill::negative});
  }
  for (const auto& [prefix, run] : others) {
    const std::string launch = set_up(run, prefix).launch();
    program.statements += launch;
  }
  return c_program(session.context.device, program);
}

}  // namespace clvet::user_suite
