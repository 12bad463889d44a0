#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

// Of each run's new findings, and of its known ones.
constexpr std::size_t most_findings = 300;
constexpr std::size_t most_ids = 20;

// What a sentence has between backquotes is code.
Markup with_code(const std::string& sentence) {
  Markup text;
  bool is_code = false;
  for (const std::string& piece : split(sentence, '`')) {
    text += is_code ? code(piece) : markup("{}", piece);
    is_code = !is_code;
  }
  return text;
}

Markup evidence(const RunHeader& header, const Finding& finding, const Record& record) {
  Markup list = markup("<dt>{}</dt><dd>{}</dd>\n", finding.cases.size() > 1 ? "smallest" : "case",
                       code(record.id.str()));
  for (const auto& [name, value] : evidence_of(record)) {
    list += markup("<dt>{0}</dt><dd class=\"{0}\">{1}</dd>\n", name, value);
  }
  for (const auto& [name, command] : commands_of(header, record)) {
    list += markup(
        "<dt>{0}</dt><dd class=\"command\">{1}"
        "<button type=\"button\" aria-label=\"Copy the {0} command\" hidden>Copy</button></dd>\n",
        name, code(command));
  }
  return markup("<dl>{}</dl>\n", list);
}

Markup case_list(const Finding& finding) {
  if (finding.cases.size() == 1) {
    return {};
  }
  // Spread over them all, so as to show their variety.
  const std::size_t shown = std::min(finding.cases.size(), most_ids);
  Markup items;
  for (std::size_t i = 0; i < shown; ++i) {
    items += markup("<li><code>{}</code></li>\n",
                    finding.cases[i * finding.cases.size() / shown]->id.str());
  }
  return markup(
      "<details class=\"more\"><summary>{} {} cases</summary>\n"
      "<p>To select them all: <code>{}</code></p><ul>{}</ul></details>\n",
      shown < finding.cases.size() ? fmt::format("{} of the", shown) : "All",
      grouped(finding.cases.size()), join(finding.selectors(), " "), items);
}

Markup card(const ResultStore& results, const Finding& finding, std::size_t number,
            const std::string& anchor, bool is_open) {
  Markup figure;
  if (finding.pictured != nullptr) {
    figure = pictures(*results.record(*finding.pictured).failure->error_map, finding.pictured->id);
  }
  const std::string sentence = finding.sentence();
  const std::size_t colon = sentence.find(':') + 1;
  const std::string& impl = *finding.smallest->impl;
  return markup(
      "<details class=\"finding {}\" id=\"{}\"{}><summary><span class=\"number\">{}</span>"
      "<span class=\"harm\">{}</span>\n<span class=\"sentence\"><b>{}</b>{}{}</span></summary>\n"
      "<div class=\"body\"><div>{}{}</div>{}</div></details>\n",
      finding.severity <= Severity::refusal ? "grave" : "mild", anchor, is_open ? " open" : "",
      number, name_of(finding.severity), sentence.substr(0, colon),
      with_code(sentence.substr(colon)),
      impl == "driver" ? Markup() : markup(R"( <span class="impl">{}</span>)", impl),
      evidence(results.header(), finding, results.record(*finding.smallest)), case_list(finding),
      figure);
}

Markup cards(const Report& report, std::size_t run, bool is_known) {
  const std::vector<Finding>& all = is_known ? report.known : report.findings;
  // One is open, to show what they hold: the first with a picture, if that is near the top.
  constexpr std::size_t near_the_top = 5;
  const auto pictured = std::find_if(all.begin(), all.end(),
                                     [](const Finding& one) { return one.pictured != nullptr; });
  const auto place = static_cast<std::size_t>(pictured - all.begin());
  const std::size_t open = place < std::min(all.size(), near_the_top) ? place : 0;
  Markup list;
  for (std::size_t i = 0; i < std::min(all.size(), most_findings); ++i) {
    list +=
        card(report.results, all[i], i + 1, anchor_of(run, is_known, i), !is_known && i == open);
  }
  return markup(
      "<div class=\"findings{}\">{}</div>{}\n", is_known ? " known" : "", list,
      all.size() > most_findings
          ? markup("<p>And {} more, which the results file has.</p>", all.size() - most_findings)
          : Markup());
}

}  // namespace

std::string anchor_of(std::size_t run, bool is_known, std::size_t index) {
  return index < most_findings
             ? fmt::format("{}-{}{}", is_known ? "known" : "finding", run_name(run), index + 1)
             : "";
}

Markup findings(const std::deque<Report>& reports) {
  Markup lists;
  for (const bool is_known : {false, true}) {
    for (std::size_t run = 0; run < reports.size(); ++run) {
      const Report& report = reports[run];
      if ((is_known ? report.known : report.findings).empty()) {
        continue;
      }
      Strings title;
      if (!report.known.empty()) {
        title.emplace_back(is_known ? "Known from the baseline" : "New");
      }
      if (reports.size() > 1) {
        title.push_back(fmt::format("Run {}: {}", run_name(run),
                                    describe_device(report.results.header().device)));
      }
      lists += title.empty() ? Markup() : markup("<h3>{}</h3>\n", join(title, " · "));
      lists += cards(report, run, is_known);
    }
  }
  return lists.text.empty() ? lists
                            : markup(
                                  "<p class=\"quiet\">Failures that seem to share a cause are one "
                                  "finding, and the "
                                  "worst come first. Open one for its evidence.</p>\n{}",
                                  lists);
}

}  // namespace clvet::page
