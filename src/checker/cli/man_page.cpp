#include "cli/man_page.hpp"

#include <map>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::string_view man_page_template =
#include "clvet.1.in.inc"
    ;

std::string escape_roff(std::string text) {
  for (const auto& [special, escape] :
       {std::pair('\\', "\\e"), {'-', "\\-"}, {'\'', "\\(aq"}, {'\n', " "}}) {
    text = join(split(text, special), escape);
  }
  // This empty character keeps a leading dot from being read as a request.
  return text.starts_with('.') ? "\\&" + text : text;
}

// An option's names in bold, and then the placeholder for its value in italics. A positional
// argument has only the placeholder, and a flag only the names.
std::string roff_usage(const CLI::Option& option) {
  const std::string names = escape_roff(join(split(option.get_name(false, true), ','), ", "));
  const std::string& text = option.get_option_text();
  const std::string value =
      "\\fI" + escape_roff(text.empty() ? option.get_type_name() : text) + "\\fP";
  const bool is_flag = option.get_items_expected_max() == 0;
  return option.nonpositional() ? "\\fB" + names + "\\fP" + (is_flag ? "" : " " + value) : value;
}

std::string roff_item(const CLI::Option& option) {
  return fmt::format(".TP\n{}\n{}\n", roff_usage(option), escape_roff(option.get_description()));
}

// An option that several commands share is described once.
std::string roff_options(const CLI::App& app) {
  Strings items;
  std::map<std::string, Strings> commands;  // by item
  for (const CLI::App* command : app.get_subcommands({})) {
    for (const CLI::Option* option : command->get_options(&CLI::Option::nonpositional)) {
      if (option != command->get_help_ptr()) {
        add_unique(items, roff_item(*option));
        commands[roff_item(*option)].push_back(command->get_name());
      }
    }
  }
  for (std::string& item : items) {
    item += fmt::format("({})\n", join(commands[item], ", "));
  }
  return join(items, "") + roff_item(*app.get_help_ptr()) + roff_item(*app.get_version_ptr());
}

}  // namespace

std::string man_page(const CLI::App& app, const Strings& suite_names) {
  std::string synopsis;
  std::string commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    synopsis += fmt::format("\\fBclvet {}\\fP", command->get_name());
    commands += fmt::format(".TP\n.B {}\n{}\n", command->get_name(),
                            escape_roff(command->get_description()));
    for (const CLI::Option* argument : command->get_options(&CLI::Option::get_positional)) {
      synopsis += " " + roff_usage(*argument);
      commands += ".RS\n" + roff_item(*argument) + ".RE\n";
    }
    // Every command has --help.
    const bool has_options = command->get_options(&CLI::Option::nonpositional).size() > 1;
    synopsis += has_options ? " \\fI[OPTION...]\\fP\n" : "\n";
  }
  return fmt::format(fmt::runtime(man_page_template), fmt::arg("version", app.version()),
                     fmt::arg("synopsis", synopsis), fmt::arg("suites", join(suite_names, ", ")),
                     fmt::arg("commands", commands), fmt::arg("options", roff_options(app)));
}

}  // namespace clvet
