// A list of OpenCL calls that can be run, or written out as C without being run. A test that is a
// script gets its reproducer from the same description as its check, even if it crashes.
#pragma once

#include <concepts>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "harness/c_text.hpp"
#include "numeric/bytes.hpp"

namespace clvet {

// An argument of a call: its text in C, and its value. Every OpenCL parameter is an integer or a
// pointer.
class Term {
 public:
  Term(std::nullptr_t = nullptr) : text_("NULL") {}
  Term(std::integral auto number) : Term(std::to_string(number), number) {}
  Term(std::string text, std::integral auto number)
      : text_(std::move(text)), value_(static_cast<std::uint64_t>(number)) {}
  Term(std::string text, const void* address)
      : Term(std::move(text), reinterpret_cast<std::uintptr_t>(address)) {}

  // A pointer that only an earlier step of the script will give.
  static Term variable(std::string name, void* const* slot);

  const std::string& text() const { return text_; }
  std::uint64_t value() const;
  // The address of a variable.
  Term address() const { return {"&" + text_, slot_}; }
  Term operator|(const Term& other) const {
    return {text_ + " | " + other.text_, value_ | other.value_};
  }

 private:
  std::string text_;
  std::uint64_t value_ = 0;
  void* const* slot_ = nullptr;
};

using Terms = std::vector<Term>;

// An OpenCL function that takes Terms.
struct Api {
  template <class Result, class... Parameters>
  Api(const char* function_name, Result (*function)(Parameters...))
      : name(function_name),
        arity(sizeof...(Parameters)),
        address(reinterpret_cast<void (*)()>(function)),
        invoke([](void (*erased)(), const Term* terms) {
          return [&]<std::size_t... i>(std::index_sequence<i...>) {
            // C casts, since each side may be an integer or a pointer.
            return (std::uintptr_t) reinterpret_cast<decltype(function)>(erased)(
                (Parameters)terms[i].value()...);
          }
          (std::index_sequence_for<Parameters...>());
        }) {}

  const char* name;
  std::size_t arity;
  void (*address)();
  std::uintptr_t (*invoke)(void (*address)(), const Term* terms);
};

// A constant or a function, with its own spelling as its text.
#define SYMBOL(constant) ::clvet::Term(#constant, constant)
#define API(function) ::clvet::Api(#function, function)

// An array in host memory.
struct Block {
  std::string name;
  ScalarType type;
  Bytes bytes;

  Term pointer() const { return {name, bytes.data()}; }
  Term size() const { return {"sizeof " + name, bytes.size()}; }
  double number(std::size_t index) const { return type.load(&bytes.at(index * type.size)); }
  // The C expression for the element that begins at `byte`.
  std::string element(std::size_t byte) const;
};

// A kernel's argument: an object, or a block that holds a value.
struct KernelArgument {
  KernelArgument(Term an_object) : object(std::move(an_object)) {}
  KernelArgument(const Block& a_value) : value(&a_value) {}

  Term object;
  const Block* value = nullptr;
};

// Where a command goes, and the events around it.
struct Ordering {
  const Term* queue = nullptr;  // null for the device's own
  const Term* after = nullptr;  // an event to wait for
  const Term* event = nullptr;  // from Script::event; it is set to the command's own
};

// Statements that build `program` from the string `source`, and print the log if that fails.
std::string c_build(const std::string& program, const std::string& source,
                    const std::string& options);

class Script {
 public:
  explicit Script(Device& device) : device_(device), device_id_(device.id()) {}
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script();

  Device& device() const { return device_; }
  Term device_id() const { return Term::variable("device", &device_id_); }
  Term context() const { return {"context", device_.context()}; }
  Term queue() const { return {"queue", device_.queue()}; }

  // Names need not be distinct: a number is added to one that is taken.
  Block& block(const std::string& name, ScalarType type, Bytes bytes);
  // A structure, defined in C as `type name = {members};`. `make` gives its bytes when the script
  // runs, since a member may be an object.
  Term structure(const std::string& type, const std::string& name, const std::string& members,
                 std::size_t size, std::function<void(std::byte*)> make);

  // These calls must succeed. `create` adds the last argument, which receives the status, and
  // `enqueue` puts the queue before the arguments and the events after them.
  void call(const Api& function, Terms arguments);
  void enqueue(const Api& function, const Terms& arguments, const Ordering& ordering = {});
  Term create(const std::string& type, const std::string& name, const Api& function,
              Terms arguments);
  // Any other object: the statements that `text` gives for its name define it, as `make` does.
  Term object(const std::string& type, const std::string& name,
              std::function<std::string(const std::string&)> text, std::function<void*()> make);
  Term event();
  Term add_queue(const Term& properties = 0);
  // Releases now what would otherwise be released when the script ends.
  void release(const Term& object);

  // The next call may fail. Its status goes in the returned block.
  const Block& tolerate_next();
  // If the next call fails, `explain` may throw something that says more than its status.
  void explain_next(std::function<void(cl_int)> explain) { explain_ = std::move(explain); }

  // `source` must have static storage.
  Term kernel(std::string_view source, const std::string& options, const std::string& name);
  // For a source that no other script will build, and whose program the device need not keep.
  Term single_use_kernel(std::string source, const std::string& options, const std::string& name);
  void set_argument(const Term& kernel, cl_uint index, const KernelArgument& argument);
  void set_arguments(const Term& kernel, const std::vector<KernelArgument>& arguments);
  // An array of sizes.
  Term sizes(const std::string& name, const std::vector<std::size_t>& values);

  // Any other step: `text` in C must do what `action` does.
  void step(std::string text, std::function<void()> action);
  // Statements that only the C needs. Their text is made only if a reproducer is written.
  void c_only(std::function<std::string()> text) { steps_.push_back({std::move(text)}); }
  // The name of an array in the C that holds `bytes`, which must outlive the script. Equal arrays
  // are written once.
  std::string c_constant(const std::string& name, const ScalarType& type,
                         std::span<const std::byte> bytes);
  // Text at file scope, which is written once. It must have static storage.
  void define(std::string_view text);
  std::string distinct(const std::string& name);

  // Keeps the steps that `add_steps` adds out of the script, and returns a function that runs them.
  std::function<void()> routine(const std::function<void()>& add_steps);
  // Runs the steps that `add_steps` adds, `count` times over. The objects of every round live until
  // the script ends.
  void repeat(std::size_t count, const std::function<void()>& add_steps);

  // Both throw OpenclError. `run` builds any program that `build` has not.
  void build();
  void run();
  // With `one_kernel`, a program's other kernels are left out of its source.
  Reproducer as_c(bool one_kernel) const;

 private:
  struct Step {
    std::function<std::string()> text;
    std::function<void()> action;
  };
  struct Object {
    std::string name;
    std::string type;
    void* handle = nullptr;
    bool owned = true;
  };
  struct Source {
    std::string name;
    std::string_view text;
    std::string kernel;
    std::string options;
    Term program;
  };
  struct SingleUse {
    std::string text;
    cl::Program program = {};
  };

  static void run_steps(const std::vector<Step>& steps);
  std::vector<Step> collect(const std::function<void()>& add_steps);
  Term program(std::string_view source, const std::string& options, const std::string& kernel);
  cl_program built_program(std::string_view source, const std::string& options);
  // What to do with a call's status: as a step, and in C.
  std::pair<std::function<void(cl_int)>, std::string> status_handler(const char* call);

  Device& device_;
  void* device_id_;
  std::vector<Step> steps_;
  std::deque<Block> blocks_;
  std::deque<Object> objects_;
  std::vector<Source> sources_;
  std::deque<SingleUse> single_uses_;
  std::map<std::string, int> name_counts_;
  std::vector<std::string_view> definitions_;
  std::map<std::string, std::pair<ScalarType, std::span<const std::byte>>> constants_;
  Block* tolerated_ = nullptr;
  std::function<void(cl_int)> explain_;
};

}  // namespace clvet
