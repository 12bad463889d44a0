// What was written by 0.1.0, or against it, keeps working. README.md describes the files.
#include <gmock/gmock.h>

#include <set>

#include "runtime/tuning_file.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;

class Version010 : public ::testing::Test {
 protected:
  // On a copy, so that no fault of clvet's can change the originals.
  Version010() {
    EXPECT_EQ(shell("cp -r " + shell_quote(source_file("tests/released/0.1.0")) + "/. .").status,
              0);
  }

  static Outcome as_written(const std::string& files) {
    Outcome written;
    for (const std::string& file : split(files, ' ')) {
      read_results(scratch() / file, written);
    }
    return written;
  }

  static void expect_same_statuses(const Outcome& now, const Outcome& then) {
    ASSERT_THAT(then.records, Not(IsEmpty()));
    for (const Line& old : then.records) {
      EXPECT_EQ(now.record(old["id"] + " " + old["impl"])["status"], old["status"]) << old["id"];
    }
  }

  static Strings expand_alternatives(const std::string& line) {
    Strings ids = {""};
    for (const std::string& part : split(line, '/')) {
      const std::size_t values = part.find('=') + 1;  // 0 for a suite or a test
      Strings longer;
      for (const std::string& value : split(part.substr(values), ',')) {
        for (const std::string& id : ids) {
          longer.push_back(
              fmt::format("{}{}{}{}", id, id.empty() ? "" : "/", part.substr(0, values), value));
        }
      }
      ids = std::move(longer);
    }
    return ids;
  }

  // The checksum of tuning files of format 1.
  static std::uint32_t fnv1a(const std::string& text) {
    std::uint32_t hash = 2166136261U;
    for (const unsigned char byte : text) {
      hash = (hash ^ byte) * 16777619U;
    }
    return hash;
  }
};

TEST_F(Version010, ResultsOpenWholeAndKeepTheirStatus) {
  for (const auto& [files, status] :
       std::map<std::string, int>{{"check.jsonl", 3},
                                  {"check-shard-2.jsonl check-shard-1.jsonl", 1},
                                  {"test-files.jsonl", 1},
                                  {"bench.jsonl", 0},
                                  {"bench-shard-1.jsonl bench-shard-2.jsonl", 0}}) {
    SCOPED_TRACE(files);
    const Outcome now =
        clvet("report " + files + " --results results.jsonl --html page.html --junit junit.xml");
    EXPECT_EQ(now.status, status) << now.text();
    Outcome then = as_written(files);
    EXPECT_EQ(now.records.size(), then.records.size());
    for (const Line& old : then.records) {
      EXPECT_THAT(now.record(old["id"] + " " + old["impl"]).fields, IsSupersetOf(old.fields));
    }
    std::erase_if(then.header.fields, [](const auto& field) {
      return contains(Strings{"format", "command", "shard", "records"}, split(field.first, '/')[0]);
    });
    EXPECT_THAT(now.header.fields, IsSupersetOf(then.header.fields));
  }
  EXPECT_THAT(clvet("report check.jsonl").out,
              AllOf(HasSubstr("2 passed"), HasSubstr("1 failed"), HasSubstr("1 skipped"),
                    HasSubstr("1 crashed"), HasSubstr("1 timed out"), HasSubstr("1 flaky")));
  EXPECT_THAT(clvet("report bench.jsonl").out, AllOf(HasSubstr("41.3 us"), HasSubstr("37.8 us")));
  EXPECT_EQ(clvet("report check-shard-1.jsonl").status, 2);
}

TEST_F(Version010, ResultsCanBeCompared) {
  shell(
      R"(sed '0,/"status":"pass"/s//"status":"crash","reason":"killed"/' bench.jsonl >worse.jsonl)");
  EXPECT_EQ(clvet("compare bench.jsonl bench.jsonl --tolerance 5 --fail-on spec").status, 0);
  EXPECT_EQ(clvet("compare bench.jsonl worse.jsonl").status, 1);
  EXPECT_EQ(clvet("compare worse.jsonl bench.jsonl").status, 0);
}

TEST_F(Version010, ABaselineMeansWhatItMeant) {
  // An error of clvet's own would decide the status by itself.
  const auto status_after = [](const std::string& old_status, const std::string& new_status) {
    shell(fmt::format(R"(sed 's/"status":"error"/"status":"pass"/; s/"status":"{}"/"status":"{}"/')"
                      " check.jsonl >edited.jsonl",
                      old_status, new_status + R"(","reason":"edited)"));
    return clvet("report edited.jsonl --baseline baseline.txt").status;
  };
  EXPECT_EQ(status_after("fail", "fail"), 0);
  EXPECT_EQ(status_after("flaky", "pass"), 0);
  EXPECT_EQ(status_after("flaky", "crash"), 0);
  EXPECT_EQ(status_after("fail", "skip"), 0);
  EXPECT_EQ(status_after("pass", "skip"), 0);
  EXPECT_EQ(status_after("fail", "pass"), 1);
  EXPECT_EQ(status_after("crash", "timeout"), 1);
  EXPECT_EQ(status_after("timeout", "pass"), 1);
  EXPECT_EQ(status_after("pass", "crash"), 1);
}

TEST_F(Version010, ATuningFileIsFoundAndItsChoiceIsBuilt) {
  setenv("CLVET_TUNING_DIR", scratch().c_str(), 1);
  const Line then = as_written("bench.jsonl").header;
  const tuning::File original(then["device/name"], then["device/driver_version"]);
  const tuning::Stored stored = original.read().at(0);
  EXPECT_EQ(stored.kernel, "blas/reduce/f32/cpu");
  EXPECT_EQ(tuning::text_of(stored.choice), "COLUMNS=1 GROUP=1 LOAD=8 RUNS=2");

  // The same file, for the device that we have.
  const Line now = clvet("check image/info/query=sampler_context").header;
  const Strings lines = lines_of(read_file(original.path()));
  const std::string text =
      fmt::format("{}\ndevice {}\ndriver {}\n{}\n", lines.at(0), now["device/name"],
                  now["device/driver_version"], lines.at(3));
  write_file(tuning::File(now["device/name"], now["device/driver_version"]).path(),
             fmt::format("{}checksum {:08x}\n", text, fnv1a(text)));
  const Outcome run =
      clvet("check blas/dot/type=f32/inputs=exact",
            plant_preamble("#if LOAD == 8 && VECS == 2\n#error as tuned\n#endif\n") +
                Variables{{"CLVET_TUNING_DIR", scratch()}});
  EXPECT_THAT(run.text(), HasSubstr("as tuned"));
}

TEST_F(Version010, TestFilesGiveTheSameVerdicts) {
  const Outcome run = clvet("check scale.toml mirror.toml --jobs 1");
  EXPECT_EQ(run.status, 1) << run.text();
  expect_same_statuses(run, as_written("test-files.jsonl"));
}

TEST_F(Version010, EveryCaseIdStillExists) {
  for (const auto& [file, command, count] :
       {std::tuple("check-ids.txt", "list", 81575), {"bench-ids.txt", "list --bench", 560}}) {
    const Strings listed = lines_of(clvet(command).out);
    const std::set<std::string> today(listed.begin(), listed.end());
    int seen = 0;
    for (const std::string& line : lines_of(read_file(scratch() / file))) {
      for (const std::string& id : expand_alternatives(line)) {
        ASSERT_TRUE(today.contains(id)) << id;
        ++seen;
      }
    }
    EXPECT_EQ(seen, count);
  }
}

TEST_F(Version010, EveryCommandKeepsItsOptions) {
  for (const std::string& line : lines_of(read_file(scratch() / "options.txt"))) {
    const Strings words = split(line, ' ');
    const std::string help = shell_quote(built("clvet")) + " " + words[0] + " --help";
    EXPECT_THAT(lines_of(shell(help + " | grep -o -e '-[a-z-]*'").out),
                IsSupersetOf(words.begin() + 1, words.end()));
  }
  EXPECT_THAT(clvet("--version").out, HasSubstr("clvet "));
  const Outcome run = clvet(
      "check image/info/query=sampler_context --device cpu --reference exact --full --seed 2 "
      "--jobs 1 --timeout 100 --in-process --shard 1/1 --resume --baseline baseline.txt "
      "--fail-on spec,derived,policy --html page.html --junit junit.xml");
  EXPECT_EQ(run.status, 0) << run.text();
}

TEST_F(Version010, ExitStatusesKeepTheirMeaning) {
  const std::string check = "check image/info/query=sampler_filter_mode";
  EXPECT_EQ(clvet(check).status, 0);
  EXPECT_EQ(clvet(check, plant("wrong_filter")).status, 1);
  EXPECT_EQ(clvet(check + " --no-such-option").status, 2);
  EXPECT_EQ(clvet(check, {{"OCL_ICD_VENDORS", scratch()}}).status, 3);
  // A shell starts a background job with SIGINT ignored.
  const Outcome interrupted =
      shell("env --default-signal=INT " + shell_quote(built("clvet")) +
                " check image/read/dim=2d/order=r/type=float/sampler=argument/address=repeat &\n"
                "while kill -0 $! && [ ! -e hanging ]; do sleep 0.1; done; kill -INT $!; wait $!",
            plant("hang") + Variables{{"CLVET_PLANT_MARKER", scratch() / "hanging"}});
  EXPECT_EQ(interrupted.status, 130) << interrupted.text();
}

TEST_F(Version010, AClientFindsALaterReleaseAndRuns) {
  // Today's installation, with the version file that the project would write as release 2.3.
  write_file("later.cmake", "set(PROJECT_VERSION 2.3.0)\n");
  const Outcome made = shell(
      "set -e; cmake --install $BUILD --prefix $PWD/prefix\n"
      "cmake -S $SOURCE -B later -G Ninja -DCLVET_CHECKER=OFF -DCLVET_COMPAT=OFF "
      "-DCMAKE_PROJECT_clvet_INCLUDE=$PWD/later.cmake\n"
      "grep 2.3.0 later/package/clvetConfigVersion.cmake\n"
      "cp later/package/clvetConfigVersion.cmake $(find prefix -name clvetConfigVersion.cmake)\n"
      "cmake -S client -B made -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix; cmake --build made",
      {{"BUILD", built("")}, {"SOURCE", source_file("")}});
  ASSERT_EQ(made.status, 0) << made.text();
  const Outcome run = shell("made/client");
  EXPECT_EQ(run.status, 0) << run.text();
  EXPECT_THAT(lines_of(run.out),
              AllOf(::testing::SizeIs(10), ::testing::Each(::testing::StartsWith("ok: "))));
}

}  // namespace
}  // namespace clvet::testing
