// No output replaces an input, or a file of another kind.
#include <gmock/gmock.h>

#include "record/evidence.hpp"
#include "report/results.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

const std::string one_fill = "image/fill/dim=3d/order=rgba/type=float/color=exact";

void expect_kept(const std::string& command, const std::string& file) {
  const std::string before = read_file(scratch() / file);
  const Outcome run = clvet(command + " " + file);
  EXPECT_EQ(run.status, 2) << command << " " << file;
  EXPECT_THAT(run.err, HasSubstr("would overwrite")) << command << " " << file;
  EXPECT_EQ(read_file(scratch() / file), before) << command << " " << file;
}

TEST(Overwrite, AnOutputReplacesOnlyAFileOfItsOwnKind) {
  write_run("source.jsonl", {passing(one_fill)});
  const Fields outputs = {{"report source.jsonl --results", "own.jsonl"},
                          {"report source.jsonl --html", "own.html"},
                          {"report source.jsonl --junit", "own.xml"},
                          {"report source.jsonl --write-baseline", "own.txt"},
                          {"repro " + one_fill + " -o", "own.c"}};
  Strings files;
  for (const auto& [command, file] : outputs) {
    write_file(file, "");
    for (const std::string& target : {file, file, std::string("/dev/null")}) {
      const Outcome run =
          clvet(fmt::format("{} {}", command, target), plant("fill_swaps_channels"));
      EXPECT_EQ(run.status, 0) << command << run.err;
    }
    files.push_back(file);
  }
  for (const char* text :
       {"// A kernel.\n", "<!DOCTYPE html><title>Mine</title>", "{\"format\":\"png\"}",
        "<?xml version=\"1.0\"?>\n<testsuites/>", "clvet tuning 1\n"}) {
    write_file(files.emplace_back(fmt::format("foreign{}", files.size())), text);
  }
  for (const auto& [command, own] : outputs) {
    for (const std::string& file : files) {
      if (file != own) {
        expect_kept(command, file);
      }
    }
  }
  expect_kept("check " + one_fill + " --results", "own.txt");
}

TEST(Overwrite, AnInputIsKeptEvenIfItIsEmpty) {
  for (const char* name : {"input.so", "input.png", "input.h"}) {
    write_file(name, "");
  }
  write_file("input.cl", "#include \"input.h\"\nkernel void k(global int* y) { y[0] = 1; }");
  write_file("input.toml",
             "source = 'input.cl'\nkernel = 'k'\nglobal = 1\n"
             "arguments.y = { output = 'int', size = 1 }\n");
  shell("ln -s input.toml link");
  expect_kept("check blas --impl clblast:./input.so --results", "input.so");
  expect_kept("check blas --reference cblas:./input.so --junit", "input.so");
  expect_kept("bench color --input input.png --html", "input.png");
  expect_kept("check input.toml --resume --results", "link");
  expect_kept("repro input.toml -o", "input.cl");
  expect_kept("check input.toml --results", "input.h");
}

TEST(Overwrite, InitWritesToAnEmptyFileOrADevice) {
  write_file("blank.cl", "kernel void k(global int* y) { y[0] = 1; }");
  write_file("blank.toml", "");
  EXPECT_EQ(clvet("init blank.cl").status, 0);
  EXPECT_THAT(read_file(scratch() / "blank.toml"), HasSubstr("blank.cl"));
  EXPECT_EQ(clvet("init blank.cl").status, 2);
  EXPECT_EQ(clvet("init blank.cl -o /dev/null").status, 0);
}

}  // namespace
}  // namespace clvet::testing
