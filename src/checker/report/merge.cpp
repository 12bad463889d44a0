#include "report/merge.hpp"

#include "record/protocol.hpp"
#include "record/results_file.hpp"
#include "text/format.hpp"

namespace clvet {
namespace {

// The files of one run.
struct RunFiles {
  RunHeader first;  // the header of the first file, unchanged
  ResultStore results;
  std::map<std::size_t, std::string> paths = {};  // by shard
  MissingData missing = {};
  std::size_t expected = 0;  // the number of records that the files' headers announce

  Strings differences_of(const RunHeader& header) const {
    Strings found = differences(header, first);
    if (header.shard.count != first.shard.count) {
      found.push_back(fmt::format("another number of shards ({}, not {})", header.shard.count,
                                  first.shard.count));
    }
    return found;
  }
};

// The run that a file with this header belongs to, which is added if it is new.
RunFiles& run_for(std::deque<RunFiles>& runs, const RunHeader& header, Shards shards) {
  for (RunFiles& run : runs) {
    if (header.shard.count > 1 && run.differences_of(header).empty()) {
      return run;
    }
  }
  RunHeader merged = header;
  merged.shard = shards == Shards::all_needed ? Shard() : header.shard;
  return runs.emplace_back(RunFiles{header, ResultStore(merged)});
}

void read_file(const std::string& path, const ReadHooks& hooks, Shards shards,
               std::deque<RunFiles>& runs) {
  RunFiles* run = nullptr;
  std::size_t expected = 0;
  std::size_t found = 0;
  read_results(
      path,
      [&](const RunHeader& header) {
        run = &run_for(runs, header, shards);
        const auto [earlier, is_new] = run->paths.emplace(header.shard.index, path);
        if (is_new) {
          expected = header.records;
          run->expected += expected;
          return;
        }
        run->missing.notes.push_back(
            fmt::format("Shard {} is repeated: '{}' was left out for '{}'.", header.shard.str(),
                        path, earlier->second));
        run->missing.bad_shards = true;
        run = nullptr;
      },
      [&](Record record) {
        if (run != nullptr) {
          hooks.each_record(run->results.header(), record);
          run->results.add(record);
          ++found;
        }
      });
  if (found < expected) {
    run->missing.notes.push_back(
        fmt::format("'{}' is unfinished, with {} of {}; --resume goes on with it.", path, found,
                    counted(expected, "record")));
    run->missing.unfinished = true;
  }
}

void note_missing_shards(RunFiles& run, const std::deque<RunFiles>& runs) {
  constexpr std::size_t most_named = 20;
  const std::size_t count = run.first.shard.count;
  const std::size_t lacking = count - run.paths.size();
  if (lacking == 0) {
    return;
  }
  Strings names;
  for (std::size_t index = 1; index <= count && names.size() < most_named; ++index) {
    if (!run.paths.contains(index)) {
      names.push_back(Shard{index, count}.str());
    }
  }
  run.missing.bad_shards = true;
  const std::string more =
      lacking > most_named ? fmt::format(" and {} more", lacking - most_named) : "";
  run.missing.notes.push_back(lacking == 1
                                  ? "Shard " + names.front() + " is missing."
                                  : "Shards " + join(names, ", ") + more + " are missing.");
  // Another run that also lacks shards is probably part of this one, made with other options.
  for (const RunFiles& other : runs) {
    if (&other != &run && other.paths.size() < other.first.shard.count &&
        run.missing.notes.size() < most_named) {
      const auto& [index, path] = *other.paths.begin();
      run.missing.notes.push_back(fmt::format("'{}' is shard {} of a run with {}.", path,
                                              Shard{index, other.first.shard.count}.str(),
                                              join(run.differences_of(other.first), " and ")));
    }
  }
}

// Returns the number of distinct cases, and an entry whose case is repeated, or null.
std::pair<std::size_t, const Entry*> count_distinct(std::vector<const Entry*> entries) {
  std::ranges::sort(entries, [](auto* a, auto* b) { return comes_before(*a, *b); });
  const auto same_case = [](auto* a, auto* b) { return a->impl == b->impl && a->id == b->id; };
  const auto twice = std::ranges::adjacent_find(entries, same_case);
  const Entry* repeated = twice != entries.end() ? *twice : nullptr;
  return {std::unique(twice, entries.end(), same_case) - entries.begin(), repeated};
}

// Repeated records can make up the expected count although other records are missing.
void note_repeated_cases(RunFiles& run) {
  const auto [distinct, repeated] = count_distinct(run.results.in_order_of_arrival());
  if (repeated == nullptr) {
    return;
  }
  run.missing.notes.push_back(fmt::format(
      "Some cases have more than one record, such as {}; all are counted.", repeated->id.str()));
  if (distinct < run.expected) {
    run.missing.notes.push_back(fmt::format("Without the repeats, the run has only {} of its {}.",
                                            distinct, counted(run.expected, "record")));
    run.missing.unfinished = true;
  }
}

}  // namespace

std::deque<Report> read_reports(const Strings& paths, const ReadHooks& hooks, Shards shards) {
  std::deque<RunFiles> runs;
  for (const std::string& path : paths) {
    read_file(path, hooks, shards, runs);
  }
  std::deque<Report> reports;
  for (RunFiles& run : runs) {
    if (shards == Shards::all_needed) {
      note_missing_shards(run, runs);
    }
    note_repeated_cases(run);
    if (hooks.whole_run && !run.missing.bad_shards && !run.missing.unfinished) {
      hooks.whole_run(run.results);
    }
    reports.emplace_back(std::move(run.results), run.missing);
  }
  return reports;
}

void write_results(std::ostream& out, const Report& report) {
  const ResultStore& results = report.results;
  RunHeader header = results.header();
  // Keep the order of arrival, since a benchmark's first implementation leads its table.
  std::vector<const Entry*> entries = results.in_order_of_arrival();
  entries.resize(results.record_count());
  header.records = count_distinct(entries).first;
  out << json_line(header) << '\n';
  for (const Entry* entry : entries) {
    out << json_line(results.record(*entry)) << '\n';
  }
}

}  // namespace clvet
