#include "harness/script.hpp"

#include "text/format.hpp"

namespace clvet {
namespace {

// Wrapped to fit a line, when it follows `lead` characters.
std::string call_text(const Api& function, const Terms& arguments, std::size_t lead) {
  constexpr std::size_t call_width = 94;
  std::string text = std::string(function.name) + "(";
  std::size_t column = lead + text.size();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i].text();
    if (i > 0) {
      const bool wraps = column + argument.size() > call_width;
      text += wraps ? ",\n    " : ", ";
      column = wraps ? 4 : column + 2;
    }
    text += argument;
    column += argument.size();
  }
  return text + ")";
}

void require_arity(const Api& function, const Terms& arguments) {
  if (arguments.size() != function.arity) {
    throw std::logic_error(fmt::format("{} takes {} arguments", function.name, function.arity));
  }
}

// Null for a type whose objects are not released.
const Api* releaser(const std::string& type) {
  static const std::map<std::string, Api> releasers = {
      {"cl_mem", API(clReleaseMemObject)},   {"cl_sampler", API(clReleaseSampler)},
      {"cl_kernel", API(clReleaseKernel)},   {"cl_event", API(clReleaseEvent)},
      {"cl_context", API(clReleaseContext)}, {"cl_command_queue", API(clReleaseCommandQueue)},
  };
  const auto found = releasers.find(type);
  return found == releasers.end() ? nullptr : &found->second;
}

// Our kernel files have a blank line between kernels, and none within one.
std::string without_other_kernels(std::string_view source, const std::string& kernel) {
  std::string kept;
  while (!source.empty()) {
    const std::size_t gap = source.find("\n\n");
    const std::string_view paragraph = source.substr(0, gap == std::string::npos ? gap : gap + 2);
    if (paragraph.find("kernel void ") == std::string::npos ||
        paragraph.find("kernel void " + kernel + "(") != std::string::npos) {
      kept += paragraph;
    }
    source.remove_prefix(paragraph.size());
  }
  return kept;
}

}  // namespace

std::string c_build(const std::string& program, const std::string& source,
                    const std::string& options) {
  return fmt::format(
      "cl_program {0} = clCreateProgramWithSource(context, 1, &{1}, NULL, &status);\n"
      "CHECK(status);\nCHECK(build({0}, device,\n    {2}));\n",
      program, source, c_string(options));
}

Term Term::variable(std::string name, void* const* slot) {
  Term term(std::move(name), 0);
  term.slot_ = slot;
  return term;
}

std::uint64_t Term::value() const {
  return slot_ != nullptr ? reinterpret_cast<std::uintptr_t>(*slot_) : value_;
}

std::string Block::element(std::size_t byte) const {
  return fmt::format("{}[{}]", name, byte / type.size);
}

Script::~Script() {
  // After a failed call, work that uses the blocks may still be queued.
  if (!objects_.empty()) {
    clFinish(device_.queue());
  }
  for (const Object& object : objects_) {
    if (object.type == "cl_command_queue" && object.owned && object.handle != nullptr) {
      clFinish(static_cast<cl_command_queue>(object.handle));
    }
  }
  for (; !objects_.empty(); objects_.pop_back()) {
    const Object& object = objects_.back();
    const Api* release = releaser(object.type);
    if (object.owned && object.handle != nullptr && release != nullptr) {
      const Term handle("", object.handle);
      release->invoke(release->address, &handle);
    }
  }
}

std::string Script::distinct(const std::string& name) {
  const int count = ++name_counts_[name];
  return count == 1 ? name : name + std::to_string(count);
}

Block& Script::block(const std::string& name, ScalarType type, Bytes bytes) {
  Block& added = blocks_.emplace_back(Block{distinct(name), type, bytes});
  steps_.push_back(
      {[&added, initial = std::move(bytes)] { return c_array(added.type, added.name, initial); }});
  return added;
}

Term Script::structure(const std::string& type, const std::string& name, const std::string& members,
                       std::size_t size, std::function<void(std::byte*)> make) {
  Block& storage = blocks_.emplace_back(Block{distinct(name), scalar::u8, Bytes(size)});
  step(fmt::format("const {} {} = {{{}}};", type, storage.name, members),
       [&storage, make = std::move(make)] { make(storage.bytes.data()); });
  return {"&" + storage.name, storage.bytes.data()};
}

const Block& Script::tolerate_next() {
  tolerated_ = &block("returned", scalar::i32, bytes_of(cl_int{0}));
  return *tolerated_;
}

std::pair<std::function<void(cl_int)>, std::string> Script::status_handler(const char* call) {
  if (Block* block = std::exchange(tolerated_, nullptr)) {
    return {[block](cl_int status) { store(block->bytes.data(), status); },
            fmt::format("{0} = {{}};\nprintf(\"status   %d\\n\", {0});\n", block->element(0))};
  }
  return {[call, explain = std::exchange(explain_, {})](cl_int status) {
            if (status != CL_SUCCESS && explain) {
              explain(status);
            }
            cl::check(status, call);
          },
          "CHECK({});\n"};
}

void Script::call(const Api& function, Terms arguments) {
  require_arity(function, arguments);
  auto handler = status_handler(function.name);
  const auto shared = std::make_shared<const Terms>(std::move(arguments));
  steps_.push_back(
      {[=, form = std::move(handler.second)] {
         return fmt::format(fmt::runtime(form), call_text(function, *shared, form.find('{')));
       },
       [=, handle = std::move(handler.first)] {
         handle(static_cast<cl_int>(function.invoke(function.address, shared->data())));
       }});
}

void Script::enqueue(const Api& function, const Terms& arguments, const Ordering& ordering) {
  const auto address = [](const Term* event) {
    return event != nullptr ? event->address() : nullptr;
  };
  Terms all = {ordering.queue != nullptr ? *ordering.queue : queue()};
  all.insert(all.end(), arguments.begin(), arguments.end());
  all.insert(all.end(),
             {ordering.after != nullptr ? 1 : 0, address(ordering.after), address(ordering.event)});
  call(function, std::move(all));
}

Term Script::object(const std::string& type, const std::string& name,
                    std::function<std::string(const std::string&)> text,
                    std::function<void*()> make) {
  Object& made = objects_.emplace_back(Object{distinct(name), type});
  steps_.push_back({[&made, text = std::move(text)] { return text(made.name); },
                    [this, &made, make = std::move(make)] {
                      // What an earlier round of `repeat` made is still to be released.
                      if (made.handle != nullptr) {
                        objects_.push_back(made);
                      }
                      made.handle = nullptr;
                      made.owned = true;
                      made.handle = make();
                    }});
  return Term::variable(made.name, &made.handle);
}

Term Script::event() {
  return object(
      "cl_event", "event",
      [](const std::string& name) { return "cl_event " + name + " = NULL;\n"; },
      [] { return nullptr; });
}

Term Script::add_queue(const Term& properties) {
  return create("cl_command_queue", "other_queue", API(clCreateCommandQueue),
                {context(), device_id(), properties});
}

Term Script::create(const std::string& type, const std::string& name, const Api& function,
                    Terms arguments) {
  const auto status = std::make_shared<cl_int>(CL_SUCCESS);
  arguments.emplace_back("&status", status.get());
  require_arity(function, arguments);
  const bool unused = tolerated_ != nullptr;
  auto handler = status_handler(function.name);
  const auto shared = std::make_shared<const Terms>(std::move(arguments));
  Term made = object(
      type, name,
      [=, form = std::move(handler.second)](const std::string& own) {
        const std::string head = unused ? "" : type + " " + own + " = ";
        return head + call_text(function, *shared, head.size()) + ";\n" +
               fmt::format(fmt::runtime(form), "status");
      },
      [=] { return reinterpret_cast<void*>(function.invoke(function.address, shared->data())); });
  steps_.push_back({{}, [status, handle = std::move(handler.first)] { handle(*status); }});
  return made;
}

void Script::release(const Term& object) {
  Object& found = *std::find_if(objects_.begin(), objects_.end(),
                                [&](const Object& other) { return other.name == object.text(); });
  steps_.push_back({{}, [&found] { found.owned = false; }});
  call(*releaser(found.type), {object});
}

Term Script::program(std::string_view source, const std::string& options,
                     const std::string& kernel) {
  for (const Source& known : sources_) {
    if (known.text.data() == source.data() && known.options == options && known.kernel == kernel) {
      return known.program;
    }
  }
  const std::string source_name = distinct("source");
  const Term built = object(
      "cl_program", "program",
      [=](const std::string& name) { return c_build(name, source_name, options); },
      [=, this] { return built_program(source, options); });
  return sources_.emplace_back(Source{source_name, source, kernel, options, built}).program;
}

cl_program Script::built_program(std::string_view source, const std::string& options) {
  const auto own = std::ranges::find(single_uses_, source.data(),
                                     [](const SingleUse& one) { return one.text.data(); });
  if (own == single_uses_.end()) {
    return device_.kernels().program(source, options);
  }
  if (!own->program) {
    own->program = cl::build_program(device_.context(), device_.id(), source, options);
  }
  return own->program.get();
}

Term Script::single_use_kernel(std::string source, const std::string& options,
                               const std::string& name) {
  return kernel(single_uses_.emplace_back(SingleUse{std::move(source)}).text, options, name);
}

Term Script::kernel(std::string_view source, const std::string& options, const std::string& name) {
  const Term built = program(source, options, name);
  // A kernel object of its own, since one that is kept would keep its arguments' objects alive.
  const Block& text = blocks_.emplace_back(Block{"", scalar::u8, Bytes(name.size() + 1)});
  std::memcpy(blocks_.back().bytes.data(), name.data(), name.size());
  return create("cl_kernel", "kernel", API(clCreateKernel),
                {built, {c_string(name), text.bytes.data()}});
}

void Script::set_argument(const Term& kernel, cl_uint index, const KernelArgument& argument) {
  const auto& [handle, value] = argument;
  call(API(clSetKernelArg),
       {kernel, index,
        value != nullptr ? value->size() : Term("sizeof " + handle.text(), sizeof(void*)),
        value != nullptr ? value->pointer() : handle.address()});
}

void Script::set_arguments(const Term& kernel, const std::vector<KernelArgument>& arguments) {
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    set_argument(kernel, i, arguments[i]);
  }
}

Term Script::sizes(const std::string& name, const std::vector<std::size_t>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return block(name, scalar::size, {bytes.begin(), bytes.end()}).pointer();
}

std::string Script::c_constant(const std::string& name, const ScalarType& type,
                               std::span<const std::byte> bytes) {
  for (const auto& [known, constant] : constants_) {
    if (constant.first == type && std::ranges::equal(constant.second, bytes)) {
      return known;
    }
  }
  std::string own = distinct(name);
  constants_[own] = {type, bytes};
  c_only([=] { return c_array(type, own, bytes); });
  return own;
}

void Script::define(std::string_view text) {
  if (!contains(definitions_, text)) {
    definitions_.push_back(text);
  }
}

void Script::step(std::string text, std::function<void()> action) {
  steps_.push_back(
      {[text = std::move(text)] { return text.empty() ? text : text + "\n"; }, std::move(action)});
}

std::vector<Script::Step> Script::collect(const std::function<void()>& add_steps) {
  std::vector<Step> outer = std::exchange(steps_, {});
  add_steps();
  return std::exchange(steps_, std::move(outer));
}

std::function<void()> Script::routine(const std::function<void()>& add_steps) {
  return [body = collect(add_steps)] { run_steps(body); };
}

void Script::repeat(std::size_t count, const std::function<void()>& add_steps) {
  const std::vector<Step> body = collect(add_steps);
  steps_.push_back({[=] {
                      std::string text;
                      for (const Step& inner : body) {
                        text += inner.text ? inner.text() : "";
                      }
                      return fmt::format("for (int round = 0; round < {}; ++round) {{\n{}\n}}\n",
                                         count, indented(text));
                    },
                    [=] {
                      for (std::size_t round = 0; round < count; ++round) {
                        run_steps(body);
                      }
                    }});
}

void Script::build() {
  for (const Source& source : sources_) {
    built_program(source.text, source.options);
  }
}

void Script::run_steps(const std::vector<Step>& steps) {
  for (const Step& next : steps) {
    if (next.action) {
      next.action();
    }
  }
}

void Script::run() {
  try {
    run_steps(steps_);
  } catch (const OpenclError&) {
    // A user event that the script never came to set would keep the queue from finishing.
    for (const Object& object : objects_) {
      if (object.type == "cl_event" && object.owned && object.handle != nullptr) {
        clSetUserEventStatus(static_cast<cl_event>(object.handle), CL_COMPLETE);
      }
    }
    throw;
  }
}

Reproducer Script::as_c(bool one_kernel) const {
  Reproducer reproducer;
  for (const std::string_view text : definitions_) {
    reproducer.definitions += text;
  }
  for (const Source& source : sources_) {
    reproducer.definitions += fmt::format(
        "\nstatic const char* {} =\n    {};\n", source.name,
        c_string(one_kernel ? without_other_kernels(source.text, source.kernel) : source.text));
  }
  for (const Step& next : steps_) {
    reproducer.statements += next.text ? next.text() : "";
  }
  return reproducer;
}

}  // namespace clvet
