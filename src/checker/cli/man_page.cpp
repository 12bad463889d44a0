#include "cli/man_page.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clvet {
namespace {

constexpr std::string_view man_page_template =
#include "clvet.1.in.inc"
    ;

std::string escape_roff(const std::string& text) {
  // This empty character keeps a leading dot from being read as a request.
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char character : text) {
    switch (character) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '\n':
        escaped += ' ';
        break;
      default:
        escaped += character;
    }
  }
  return escaped;
}

// An option's names in bold, and then the placeholder for its value in italics. A positional
// argument has only the placeholder, and a flag only the names.
std::string roff_usage(const CLI::Option& option) {
  Strings words;
  if (option.nonpositional()) {
    const std::string names = join(split(option.get_name(false, true), ','), ", ");
    words.push_back(fmt::format("\\fB{}\\fP", escape_roff(names)));
  }
  if (option.get_items_expected_max() > 0) {
    const std::string& text = option.get_option_text();
    words.push_back(
        fmt::format("\\fI{}\\fP", escape_roff(text.empty() ? option.get_type_name() : text)));
  }
  return join(words, " ");
}

std::string roff_item(const std::string& tag, const std::string& text) {
  return fmt::format(".TP\n{}\n{}\n", tag, escape_roff(text));
}

// An option that several commands share is described once.
std::string roff_options(const CLI::App& app) {
  struct Item {
    std::string text;
    Strings commands;
  };
  std::vector<Item> items;
  for (const CLI::App* command : app.get_subcommands({})) {
    for (const CLI::Option* option : command->get_options(&CLI::Option::nonpositional)) {
      if (option == command->get_help_ptr()) {
        continue;
      }
      const std::string text = roff_item(roff_usage(*option), option->get_description());
      const auto found = std::ranges::find(items, text, &Item::text);
      Item& item = found != items.end() ? *found : items.emplace_back(Item{text});
      item.commands.push_back(command->get_name());
    }
  }
  std::string roff;
  for (const Item& item : items) {
    roff += fmt::format("{}({})\n", item.text, join(item.commands, ", "));
  }
  for (const CLI::Option* option : {app.get_help_ptr(), app.get_version_ptr()}) {
    roff += roff_item(roff_usage(*option), option->get_description());
  }
  return roff;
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
      commands += ".RS\n" + roff_item(roff_usage(*argument), argument->get_description()) + ".RE\n";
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
