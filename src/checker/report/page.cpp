#include "report/page.hpp"

#include "report/blame.hpp"
#include "report/page_parts.hpp"
#include "report/xml_text.hpp"

namespace clvet {
namespace page {
namespace {

constexpr const char* style =
#include "page.css.inc"
    ;
constexpr const char* script =
#include "page.js.inc"
    ;

constexpr std::size_t most_reasons = 100;

kainjow::mustache::mustache parse_template(std::string_view text) {
  kainjow::mustache::mustache parsed{std::string(trim(text))};
  if (!parsed.is_valid()) {
    throw std::logic_error("a template of the page is invalid: " + parsed.error_message());
  }
  parsed.set_custom_escape([](const std::string& value) {
    // A browser would read a bare carriage return as a line feed.
    return join(split(kainjow::mustache::html_escape(valid_xml_text(value)), '\r'), "&#13;");
  });
  return parsed;
}

std::string overall_verdict(const std::deque<Report>& reports) {
  if (reports.size() == 1) {
    return reports.front().verdict();
  }
  std::size_t count = 0;
  std::size_t lost = 0;
  bool has_known = false;
  bool is_incomplete = false;
  for (const Report& report : reports) {
    count += report.finding_count();
    lost += report.results.count(BaselineStatus::lost);
    has_known = has_known || !report.known.empty() || report.uncovered > 0;
    is_incomplete = is_incomplete || !report.is_whole() ||
                    (!report.is_good() && report.finding_count() == 0 && report.losses.empty());
  }
  const char* noun = has_known ? "new finding" : "finding";
  const std::string found =
      count > 0 ? counted(count, noun) : fmt::format("{}o {}s", is_incomplete ? 'n' : 'N', noun);
  return fmt::format("{}{} in {} runs{}", is_incomplete ? "Incomplete, with " : "", found,
                     reports.size(),
                     lost > 0 ? ", and " + counted(lost, "case") + " no longer checked" : "");
}

// Skips are left out of the bar, since most devices lack most formats.
List bar_segments(const ResultStore& results) {
  const std::size_t passed = results.count(BaselineStatus::passed);
  const std::size_t known = results.count(BaselineStatus::known);
  const std::size_t unexpected =
      results.entries().size() - passed - known - results.count(BaselineStatus::skipped);
  List segments;
  for (const auto& [state, count] :
       {std::pair("pass", passed), {"known", known}, {"fail", unexpected}}) {
    if (count > 0) {
      segments.push_back({{"state", state}, {"count", count}});
    }
  }
  return segments;
}

List status_counts(const ResultStore& results) {
  List counts;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    const auto status = static_cast<Status>(i);
    if (const std::size_t count = results.count(status); status <= Status::fail || count > 0) {
      counts.push_back({{"count", with_commas(count)}, {"name", past_tense(status)}});
    }
  }
  if (const std::size_t known = results.count(BaselineStatus::known); known > 0) {
    counts.push_back({{"count", with_commas(known)}, {"name", "known"}});
  }
  return counts;
}

Fields run_details(const ResultStore& results) {
  const RunHeader& header = results.header();
  Strings command(header.command.size());
  std::ranges::transform(header.command, command.begin(), shell_quote);
  Fields fields = {{"device", describe_device(header.device)},
                   {"vendor", header.device.vendor + ", " + header.device.version}};
  for (const std::string& library : describe_libraries(header)) {
    fields.emplace_back("library", library);
  }
  for (const std::string& configuration : describe_configurations(results)) {
    fields.emplace_back("ran", configuration);
  }
  fields.insert(fields.end(), {{"reference", header.reference},
                               {"seed", std::to_string(header.seed)},
                               {"clvet", header.version},
                               {"command", join(command, " ")}});
  return fields;
}

Data run_summary(const Report& report, const std::string& name) {
  const RunHeader& header = report.results.header();
  List notes(report.missing.notes.begin(), report.missing.notes.end());
  if (report.uncovered > 0) {
    notes.emplace_back(report.adoption_note());
  }
  const Strings blamed = blame_launches(report.results);
  std::copy_n(blamed.begin(), std::min(blamed.size(), most_reasons), std::back_inserter(notes));
  const Strings warnings = warnings_of(report.results);
  for (std::size_t i = 0; i < std::min(warnings.size(), most_reasons); ++i) {
    notes.emplace_back("Warning from " + warnings[i]);
  }
  List skips;
  const auto reasons = report.results.skips();
  for (std::size_t i = 0; i < std::min(reasons.size(), most_reasons); ++i) {
    const auto& [reason, count] = reasons[i];
    skips.push_back(
        {{"name", i == 0 ? "skipped" : ""}, {"count", with_commas(count)}, {"reason", reason}});
  }
  return {{"run", name},
          {"device", header.device.name},
          {"driver", header.device.platform + " " + header.device.driver_version},
          {"mode", header.mode + (header.full ? " --full" : "")},
          {"shard", header.shard.count > 1 ? header.shard.str() : ""},
          {"sign", report.is_good() ? "✓" : "✕"},
          {"verdict", report.verdict()},
          {"bar", bar_segments(report.results)},
          {"counts", status_counts(report.results)},
          {"notes", notes},
          {"details", list_of(run_details(report.results))},
          {"skips", skips}};
}

Data loss_list(const Report& report, const std::string& name) {
  const std::vector<Loss>& all = report.losses;
  List losses;
  for (std::size_t i = 0; i < std::min(all.size(), most_reasons); ++i) {
    losses.push_back(
        {{"sentence", all[i].sentence()}, {"id_html", code_html(all[i].cases.front()->id.str())}});
  }
  return {{"run", name},
          {"cases", counted(report.results.count(BaselineStatus::lost), "case")},
          {"losses", losses},
          {"more", all.size() > most_reasons ? Data(all.size() - most_reasons) : false}};
}

}  // namespace

std::string render(std::string_view name, const Data& data) {
  static std::map<std::string_view, kainjow::mustache::mustache> templates = {
      {"benchmark", parse_template(
#include "templates/benchmark.mustache.inc"
                        )},
      {"code", parse_template(
#include "templates/code.mustache.inc"
                   )},
      {"accuracy_row", parse_template(
#include "templates/accuracy_row.mustache.inc"
                           )},
      {"error_plot", parse_template(
#include "templates/error_plot.mustache.inc"
                         )},
      {"finding", parse_template(
#include "templates/finding.mustache.inc"
                      )},
      {"matrix_row", parse_template(
#include "templates/matrix_row.mustache.inc"
                         )},
      {"page", parse_template(
#include "templates/page.mustache.inc"
                   )}};
  return templates.at(name).render(data);
}

std::string run_name(std::size_t run) {
  constexpr std::size_t letters = 26;
  return run < letters ? std::string(1, static_cast<char>('A' + run)) : std::to_string(run + 1);
}

std::string code_html(std::string_view text) {
  List words;
  for (const std::string& word : split(text, ' ')) {
    List pieces;
    for (std::size_t first = 0; first < word.size();) {
      const std::size_t end = std::min(word.find_first_of("/,", first), word.size());
      pieces.push_back(
          {{"text", word.substr(first, end + 1 - first)}, {"may_wrap", end < word.size()}});
      first = end + 1;
    }
    words.push_back({{"separator", words.empty() ? "" : " "},
                     {"is_option", word.starts_with('-')},
                     {"pieces", pieces}});
  }
  return render("code", {{"words", words}});
}

std::string with_commas(std::size_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

List list_of(const Fields& fields) {
  List list;
  for (const auto& [name, value] : fields) {
    list.push_back({{"name", name}, {"value", value}});
  }
  return list;
}

}  // namespace page

std::string render_page(const std::deque<Report>& reports, const PageLayouts& layouts) {
  page::List runs;
  page::List losses;
  for (const Report& report : reports) {
    const std::string name = reports.size() > 1 ? page::run_name(runs.size()) : "";
    runs.push_back(page::run_summary(report, name));
    if (!report.losses.empty()) {
      losses.push_back(page::loss_list(report, name));
    }
  }
  const bool is_good = std::ranges::all_of(reports, &Report::is_good);
  return page::render("page", {{"style_html", page::style},
                               {"script_html", page::script},
                               {"state", is_good ? "good" : "bad"},
                               {"sign", is_good ? "✓" : "✕"},
                               {"verdict", page::overall_verdict(reports)},
                               {"runs", runs},
                               {"findings", page::findings_section(reports)},
                               {"coverage", losses.empty() ? false : page::Data{{"lists", losses}}},
                               {"matrix", page::matrix_section(reports, layouts)},
                               {"accuracy", page::accuracy_section(reports, layouts)},
                               {"speed", page::speed_section(reports)}}) +
         "\n";
}

bool begins_as_page(std::string_view text) {
  // The title comes within the template's first lines.
  constexpr std::size_t head_size = 1000;
  const std::string_view head = text.substr(0, head_size);
  return head.find("Content-Security-Policy") != std::string_view::npos &&
         head.find("<title>clvet: ") != std::string_view::npos;
}

}  // namespace clvet
