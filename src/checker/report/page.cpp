#include "report/page.hpp"

#include "report/page_parts.hpp"

namespace clvet {
namespace page {
namespace {

constexpr const char* style =
#include "page.css.inc"
    ;
constexpr const char* script =
#include "page.js.inc"
    ;

// The policy lets the page fetch nothing at all, whatever a results file held.
constexpr const char* frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>clvet: {0}</title>
<link rel="icon" href="data:,">
<style>{1}</style>
</head>
<body>
<nav aria-label="Sections"><div><a class="brand" href="#top">clvet</a>{2}</div></nav>
<main id="top">
<h1 class="{3}"><span class="seal" aria-hidden="true">{4}</span>{0}</h1>
<div class="runs">{5}</div>
{6}
</main>
<footer>Written by clvet. A pass is not Khronos conformance.</footer>
<script>{7}</script>
</body>
</html>
)";

constexpr std::size_t most_reasons = 100;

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
    lost += report.results.count(Standing::lost);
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

// Skips are left out of the bar: most devices lack most formats.
Markup tally(const ResultStore& results) {
  const std::size_t troubles = results.count(Standing::fresh) + results.count(Standing::mended) +
                               results.count(Standing::error) + results.count(Standing::lost) +
                               results.count(Standing::uncovered);
  Markup bar;
  for (const auto& [kind, count] : {std::pair("pass", results.count(Standing::passed)),
                                    {"known", results.count(Standing::known)},
                                    {"fail", troubles}}) {
    bar += count > 0 ? markup(R"(<span class="{}" style="flex-grow:{}"></span>)", kind, count)
                     : Markup();
  }
  Markup numbers;
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    if (const auto status = static_cast<Status>(i);
        status <= Status::fail || results.count(status) > 0) {
      numbers +=
          markup("<li><b>{}</b> {}</li>", grouped(results.count(status)), past_tense(status));
    }
  }
  if (const std::size_t known = results.count(Standing::known); known > 0) {
    numbers += markup("<li><b>{}</b> known</li>", grouped(known));
  }
  return markup(R"(<div class="bar" aria-hidden="true">{}</div><ul class="numbers">{}</ul>)", bar,
                numbers);
}

Markup card(const std::deque<Report>& reports, std::size_t run) {
  const Report& report = reports[run];
  const RunHeader& header = report.results.header();
  Markup notes;
  for (const std::string& note : report.gaps.notes) {
    notes += markup(R"(<p class="gap">{}</p>)", note);
  }
  if (report.uncovered > 0) {
    notes += markup(R"(<p class="gap">{}</p>)", report.adoption_note());
  }
  const Strings warnings = warnings_of(report.results);
  for (std::size_t i = 0; i < std::min(warnings.size(), most_reasons); ++i) {
    notes += markup(R"(<p class="gap">Warning from {}</p>)", warnings[i]);
  }
  const bool is_alone = reports.size() == 1;
  return markup(
      "<div class=\"card\"><p class=\"device\">{}{}</p>\n<p class=\"quiet\">{} {} · "
      "{}{}{}</p>\n{}{}{}</div>\n",
      is_alone ? Markup() : markup(R"(<span class="run">{}</span>)", run_name(run)),
      header.device.name, header.device.platform, header.device.driver_version, header.mode,
      header.full ? " --full" : "", header.shard.count > 1 ? " · shard " + header.shard.str() : "",
      is_alone ? Markup()
               : markup(R"(<p class="verdict">{} {}</p>)", report.is_good() ? "✓" : "✕",
                        report.verdict()),
      tally(report.results), notes);
}

Markup lost_coverage(const std::deque<Report>& reports, std::size_t run) {
  const std::vector<Loss>& losses = reports[run].losses;
  Markup list;
  for (std::size_t i = 0; i < std::min(losses.size(), most_reasons); ++i) {
    list += markup("<li>{}<br>{}</li>\n", losses[i].sentence(),
                   code(losses[i].cases.front()->id.str()));
  }
  if (losses.size() > most_reasons) {
    list += markup("<li>And {} more.</li>\n", losses.size() - most_reasons);
  }
  return losses.empty()
             ? list
             : markup("<div class=\"card\"><h3>{}{} no longer checked</h3><ul>{}</ul></div>\n",
                      reports.size() == 1 ? "" : "Run " + run_name(run) + ": ",
                      counted(reports[run].results.count(Standing::lost), "case"), list);
}

Markup circumstances(const std::deque<Report>& reports, std::size_t run) {
  const RunHeader& header = reports[run].results.header();
  Strings command(header.command.size());
  std::transform(header.command.begin(), header.command.end(), command.begin(), shell_quote);
  Fields fields = {{"device", describe_device(header.device)},
                   {"vendor", header.device.vendor + ", " + header.device.version}};
  for (const std::string& library : describe_libraries(header)) {
    fields.emplace_back("library", library);
  }
  for (const std::string& configuration : describe_configurations(reports[run].results)) {
    fields.emplace_back("ran", configuration);
  }
  fields.insert(fields.end(), {{"reference", header.reference},
                               {"seed", std::to_string(header.seed)},
                               {"clvet", header.version},
                               {"command", join(command, " ")}});
  Markup list;
  for (const auto& [name, value] : fields) {
    list += markup("<dt>{}</dt><dd>{}</dd>\n", name, value);
  }
  const auto skips = reports[run].results.skips();
  for (std::size_t i = 0; i < std::min(skips.size(), most_reasons); ++i) {
    list += markup("<dt>{}</dt><dd><b>{}</b> because {}</dd>\n", i == 0 ? "skipped" : "",
                   grouped(skips[i].second), skips[i].first);
  }
  return markup("<div class=\"card\">{}<dl>{}</dl></div>\n",
                reports.size() == 1 ? Markup() : markup("<h3>Run {}</h3>", run_name(run)), list);
}

}  // namespace

std::string run_name(std::size_t run) {
  constexpr std::size_t letters = 26;
  return run < letters ? std::string(1, static_cast<char>('A' + run)) : std::to_string(run + 1);
}

Markup code(std::string_view text) {
  Markup all;
  for (const std::string& word : split(text, ' ')) {
    std::string breakable;
    for (const char letter : escaped(word)) {
      breakable += letter;
      breakable += letter == '/' || letter == ',' ? "<wbr>" : "";
    }
    all += markup(word.starts_with('-') ? "{}<span>{}</span>" : "{}{}", all.text.empty() ? "" : " ",
                  Markup{breakable});
  }
  return markup("<code>{}</code>", all);
}

std::string grouped(std::size_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

}  // namespace page

std::string render_page(const std::deque<Report>& reports) {
  Markup cards;
  Markup coverage;
  Markup circumstances;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    cards += page::card(reports, run);
    coverage += page::lost_coverage(reports, run);
    circumstances += page::circumstances(reports, run);
  }
  Markup links;
  Markup sections;
  for (const auto& [title, body] : {std::pair("Findings", page::findings(reports)),
                                    {"Coverage", coverage},
                                    {"Matrix", page::matrices(reports)},
                                    {"Speed", page::plots(reports)},
                                    {"Details", circumstances}}) {
    if (!body.text.empty()) {
      links += markup(R"(<a href="#{}">{}</a>)", lowercase(title), title);
      sections +=
          markup("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n", lowercase(title), title, body);
    }
  }
  const bool is_good = std::all_of(reports.begin(), reports.end(), std::mem_fn(&Report::is_good));
  return markup(page::frame, page::overall_verdict(reports), Markup{page::style}, links,
                is_good ? "good" : "bad", is_good ? "✓" : "✕", cards, sections,
                Markup{page::script})
      .text;
}

bool begins_as_page(std::string_view text) {
  // The title comes within the frame's first lines.
  constexpr std::size_t head_size = 1000;
  const std::string_view head = text.substr(0, head_size);
  return head.find("Content-Security-Policy") != std::string_view::npos &&
         head.find("<title>clvet: ") != std::string_view::npos;
}

}  // namespace clvet
