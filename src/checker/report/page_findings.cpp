#include "report/page_parts.hpp"

namespace clvet::page {
namespace {

// The limit is for each run's new findings, and again for its known ones.
constexpr std::size_t most_findings = 300;
constexpr std::size_t most_ids = 20;

// Splits a sentence into text and the code that stands between backquotes.
List sentence_pieces(const std::string& sentence) {
  List pieces;
  for (const std::string& piece : split(sentence, '`')) {
    pieces.push_back(pieces.size() % 2 == 0 ? Data{{"text", piece}}
                                            : Data{{"code_html", code_html(piece)}});
  }
  return pieces;
}

Data case_list(const Finding& finding) {
  const std::size_t total = finding.cases.size();
  const std::size_t shown = std::min(total, most_ids);
  List ids;
  // An even sample shows how the cases vary.
  for (std::size_t i = 0; i < shown; ++i) {
    ids.emplace_back(finding.cases[i * total / shown]->id.str());
  }
  return {{"shown", shown < total ? Data(shown) : false},
          {"total", with_commas(total)},
          {"selectors", join(finding.selectors(), " ")},
          {"ids", ids}};
}

std::string finding_html(const ResultStore& results, const Finding& finding, std::size_t number,
                         const std::string& anchor, bool is_open) {
  const Record record = results.record(*finding.smallest);
  List commands;
  for (const auto& [name, command] : commands_of(results.header(), record)) {
    commands.push_back({{"name", name}, {"code_html", code_html(command)}});
  }
  const std::string sentence = finding.sentence();
  const std::size_t colon = sentence.find(':') + 1;
  Data data = {{"anchor", anchor},
               {"open", is_open},
               {"number", number},
               {"severity", name_of(finding.severity)},
               {"is_severe", finding.severity <= Severity::refusal},
               {"count", sentence.substr(0, colon)},
               {"sentence", sentence_pieces(sentence.substr(colon))},
               {"impl", finding.impl},
               {"id_html", code_html(record.id.str())},
               {"evidence", list_of(evidence_of(record))},
               {"commands", commands},
               {"cases", finding.cases.size() > 1 ? case_list(finding) : false}};
  if (const Entry* entry = finding.pictured) {
    data.set("pictures", pictures(*results.record(*entry).failure->error_map, entry->id));
  }
  if (const auto plotted = std::ranges::find_if(finding.cases, &Entry::has_plot);
      plotted != finding.cases.end()) {
    data.set("plot_html",
             error_plot_html(*results.record(**plotted).failure->error_plot, (*plotted)->id));
  }
  return render("finding", data);
}

Data finding_list(const std::deque<Report>& reports, std::size_t run, bool is_known) {
  const Report& report = reports[run];
  const std::vector<Finding>& all = is_known ? report.known : report.findings;
  // One finding starts open, as an example: the first with a picture, if that is near the top.
  constexpr std::size_t near_the_top = 5;
  const std::size_t place = std::ranges::find_if(all, &Finding::pictured) - all.begin();
  const std::size_t open = place < std::min(all.size(), near_the_top) ? place : 0;
  std::string html;
  for (std::size_t i = 0; i < std::min(all.size(), most_findings); ++i) {
    html += finding_html(report.results, all[i], i + 1, anchor_of(run, is_known, i),
                         !is_known && i == open);
  }
  Strings title;
  if (!report.known.empty()) {
    title.emplace_back(is_known ? "Known from the baseline" : "New");
  }
  if (reports.size() > 1) {
    title.push_back(
        fmt::format("Run {}: {}", run_name(run), describe_device(report.results.header().device)));
  }
  return {{"title", join(title, " · ")},
          {"is_known", is_known},
          {"findings_html", html},
          {"more", all.size() > most_findings ? Data(all.size() - most_findings) : false}};
}

}  // namespace

std::string anchor_of(std::size_t run, bool is_known, std::size_t index) {
  return index < most_findings
             ? fmt::format("{}-{}{}", is_known ? "known" : "finding", run_name(run), index + 1)
             : "";
}

Data findings_section(const std::deque<Report>& reports) {
  List lists;
  for (const bool is_known : {false, true}) {
    for (std::size_t run = 0; run < reports.size(); ++run) {
      if (!(is_known ? reports[run].known : reports[run].findings).empty()) {
        lists.push_back(finding_list(reports, run, is_known));
      }
    }
  }
  return lists.empty() ? false : Data{{"lists", lists}};
}

}  // namespace clvet::page
