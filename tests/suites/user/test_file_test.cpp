#include "suites/user/files.hpp"

namespace clvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

struct Slip {
  std::string right;
  std::string wrong;
  std::string place;
  std::string cause;
};

void expect_refusals(const std::string& command, const std::vector<Slip>& slips) {
  for (const auto& [right, wrong, place, cause] : slips) {
    write_test("t", "twice", doubling(expect_double));
    std::string text = read_file(scratch() / "t.toml");
    write_file("t.toml", text.replace(text.find(right), right.size(), wrong));
    const Outcome run = clvet(command);
    EXPECT_EQ(run.status, 2) << wrong << "\n" << run.text();
    EXPECT_THAT(run.err, AllOf(HasSubstr("t.toml" + place), HasSubstr(cause)));
  }
}

TEST(TestFile, AMistakeGivesItsLineItsCauseAndTheNearestName) {
  expect_refusals(
      "list t.toml",
      {{"global", "globl", ":3:", "unknown key 'globl'; nearest valid names: global"},
       {"global = 16", "", ":", "the key 'global' is missing"},
       {"global = 16", "global = 16 16", ":3:", "it is not valid TOML"},
       {"global = 16", "format = 2\nnovelty = 1", ":3:", "this clvet reads format 1"},
       {"global = 16", "global = true", ":3:", "it must be a number"},
       {"global = 16", "global = [1, 1, 1, 1]", ":3:", "more than three dimensions"},
       {"global = 16", "global = 'n / 2'", ":3:", "is 6.5"},
       {"global = 16", "global = 'n, n'", ":3:", "write a list"},
       {"global = 16", "global = 'm'", ":3:", "unknown name 'm'; nearest valid names: n"},
       {"global = 16", "global = 'roundup(n, 4)'", ":3:", "nearest valid names: round_up"},
       {"global = 16", "global = 'n +'", ":3:", "unexpected end"},
       {"global = 16", "global = [65536, 65536]", ":3:", "2^32 - 1 work-items"},
       {"global = 16", "global = 'n'\nlocal = 8", ":3:", "write \"round_up(n, 8)\""},
       {"global = 16", "global = 16\nwhere = 'n = 13'", ":4:", "write == to compare"},
       {"global = 16", "global = 16\nwhere = 'n < 0'", ":4:", "leaves out every case"},
       {"global = 16", "global = 16\noptions = '-DN={n'", ":4:", "is not closed"},
       {"kernels.cl", "absent.cl", ":1:", "cannot read 'absent.cl'"},
       {"kernels.cl", "C:\\work\\k.cl", ":1:", "it names a drive of Windows"},
       {"'kernels.cl'", R"("src\kernels.cl")", ":1:", "write / in place of a backslash"},
       {"'kernels.cl'", R"("src\twice.cl")", ":1:", "write / between folders"},
       {"global = 16", "global = 16\noptions = \"-Iinc\\new\"", ":4:", "write / between folders"},
       {"'float'", "'float', file_format = 'csv'", ":7:", "it can only be \"raw\""},
       {"[13]", "[13, 13]", ":5:", "13 is there twice"},
       {"[13]", "[]", ":5:", "the list is empty"},
       {"[13]", "['a b']", ":5:", "goes in case ids"},
       {"[13]", "[1e12]", ":9:", "is not a value of the type int"},
       {"[13]", "[2000000000]", ":7:", "2 GiB for an argument"},
       {"n = [13]", "size = [13]", ":5:", "clvet's own"},
       {"input =", "inptu =", ":7:", "nearest valid names: input"},
       {"'float'", "'flaot'", ":7:", "nearest valid names: float"},
       {"'float'", "'float', order = 'rgba'", ":7:", "only an image"},
       {"'float'", "'image2d'", ":7:", "an image2d has 2 dimensions"},
       {"'float'", "'float', value = 1, range = [0, 1]", ":7:", "cannot stand beside"},
       {"'float'", "'float', random = [1, 0]", ":7:", "the lower end comes first"},
       {"'float'", "'uchar', value = 256", ":7:", "256 is not a value of the type uchar"},
       {"expect", "value", ":8:", "write in_out"},
       {"in[i]", "in", ":8:", "needs an index"},
       {"in[i]", "im[i]", ":8:", "unknown input 'im'"},
       {"in[i]'", "in[i]', ulps = -1", ":8:", "not negative"},
       {"global = 16", "global = 16\nskip_checks = ['group']", ":4:", "names: groups"},
       {"global = 16", "global = 16\nglobal_offset = [1, 2]", ":4:", "and global has 1"},
       {"global = 16", "global = 16\nfor = 'k = 1'", ":4:", "NAME in FIRST:END"},
       {"global = 16", "global = 16\nfor = 'n in 0:2'", ":4:", "n is an axis"},
       {"global = 16", "global = 16\nrepeat = 1e9", ":4:", "more than 10,000 rounds"},
       {"global = 16", "global = 16\nrepeat = 0", ":2:", "launch nothing"},
       {"global = 16", "global = 16\nswap = ['in', 'n']", ":4:", "of one type and size"},
       {"'float'", "'float', alias = 'ou'", ":7:", "names: out"},
       {"'float'", "'float', alias = 'in'", ":7:", "no alias itself"},
       {"'float'", "'float', offset = 4", ":7:", "only an alias"},
       {"'float'", "'float', fields = {}", ":7:", "only a structure"},
       {"'float'", "'float', undefined = [[0, 14]]", ":7:", "not within its 13 elements"},
       {"in[i]'", "in[i]', compare = 'summ'", ":8:", "names: sum"},
       {"in[i]'", "in[i]', compare = 'bits', ulps = 1", ":8:", "takes no tolerance"},
       {"'int' }", "'S' }\n[structs.S]\nnext = 'S'", ":11:", "holds itself"},
       {"'int' }", "'S', fields.b = 1 }\n[structs.S]\na = 'int'", ":9:", "unknown key 'b'"},
       {"n = { scalar", "m = { scalar", ":9:", "it needs a value"},
       {"'int' }", "'int' }\n[bench]\nsizes = ['3x4']", ":11:", "size '3x4' is not N"},
       {"'int' }", "'int' }\n[reference]\nkernel = 'a'\narguments = ['ou']",
        ":12:", "names: out"}});
}

TEST(TestFile, ThatDoesNotFitItsKernelIsRefusedAndTheOldResultsStay) {
  const std::string old = read_file(source_file("tests/released/0.1.0/bench.jsonl"));
  write_file("old.jsonl", old);
  expect_refusals("check t.toml --results old.jsonl",
                  {{"'twice'", "'twise'", ":2:", "nearest valid names: twice"},
                   {"n = { scalar = 'int' }", "", ":2:", "takes 3 arguments (in, out, n)"},
                   {"scalar = 'int'", "scalar = 'float'", ":9:", "whose argument n is int"},
                   {"input = 'float'", "input = 'int'", ":7:", "whose argument in is float*"}});
  EXPECT_EQ(read_file(scratch() / "old.jsonl"), old);
  expect_refusals("check t.toml/check=values",
                  {{"in[i]", "in[i + 1]", ":8:", "for i = 12, in[13] is not among its 13"}});
}

TEST(TestFile, HasItsArgumentsInTheKernelsOrder) {
  write_test("t", "twice",
             "global = 1\n[arguments]\nout = { output = 'float', size = 1 }\n"
             "in = { input = 'float', size = 1 }\nn = { scalar = 'int', value = 1 }");
  EXPECT_THAT(clvet("check t.toml").err, HasSubstr("t.toml:5: arguments.out: it is out of order"));
}

TEST(TestFile, AxesBecomeKeysAndGoIntoOptionsAndTypes) {
  write_file("k.cl",
             "typedef global T* Out; kernel void k(Out out) { out[get_global_id(0)] = STEP; }");
  write_file("My Test.toml",
             "source = 'k.cl'\nkernel = 'k'\noptions = '-DT={T} -DSTEP={2 * Step}'\nglobal = 2\n"
             "where = 'Step != 2'\n[axes]\nT = ['uchar', 'float']\nStep = [1, 2, 3]\n"
             "[arguments]\nout = { output = '{T}', size = 2, expect = '2 * Step' }");
  EXPECT_EQ(clvet("check 'My Test.toml/T=uchar/check=values'").ids("pass"),
            (Strings{"user/my_test/t=uchar/step=1/check=values",
                     "user/my_test/t=uchar/step=3/check=values"}));
  EXPECT_THAT(clvet("list 'My Test.toml/stp=1'").err, HasSubstr("nearest valid names: step"));
}

TEST(TestFile, IsTheSameHoweverItWasSavedAndWhereverItIsRun) {
  write_test("t", "skips_last", doubling(expect_double));
  const Outcome plain = clvet("check t.toml");
  ASSERT_EQ(shell("mkdir far; for file in t.toml kernels.cl; do\n"
                  "{ printf '\\357\\273\\277'; sed 's/$/\\r/' $file; } >far/$file; rm $file; done")
                .status,
            0);
  const Outcome saved = clvet("check far/t.toml");
  EXPECT_EQ(broken(saved), "values written") << saved.text();
  EXPECT_EQ(saved.record("values")["got"], plain.record("values")["got"]);
  EXPECT_EQ(saved.header["test_files/0/hash"], plain.header["test_files/0/hash"]);
  shell(R"(printf '\xFF\xFEa\0=\0001\0' >wide.toml; cp far/t.toml far/T.toml)");
  EXPECT_THAT(clvet("check wide.toml").err, HasSubstr("save it as UTF-8"));
  EXPECT_THAT(clvet("check far/t.toml far/T.toml").err, HasSubstr("are both named 't'"));
  EXPECT_THAT(clvet("check far/kernels.cl").err, HasSubstr("`clvet init far/kernels.cl`"));
}

TEST(TestFile, MayHaveThePathsOfWindows) {
  write_file("src/k.cl", "#include <two.h>\nkernel void k(global char* y) { y[0] += TWO; }");
  write_file("inc/sub/two.h", "#define TWO 2");
  write_file("data/x1.bin", "\1");
  write_file("data/y.bin", "\3");
  write_file("t.toml", R"(source = 'src\k.cl'
kernel = 'k'
options = '-I .\inc\sub'
global = 1
arguments.y = { in_out = 'char', size = 1, file = 'data\x{1}.bin', expect_file = 'data\y.bin' }
reference = { source = '.\src\k.cl', kernel = 'k' })");
  const Outcome run = clvet("check t.toml/check=values");
  EXPECT_EQ(run.ids("pass").size(), 1) << run.text();
}

TEST(TestFile, InAnyFolderGetsCommandsThatCanBePasted) {
  write_test("t", "overruns", doubling());
  const auto pasted = [](const std::string& text, const std::string& field) {
    const std::size_t first = text.find("  " + field + " ") + 11;
    write_file("pasted.sh", text.substr(first, text.find('\n', first) - first));
    return shell("bash pasted.sh").status;
  };
  const std::filesystem::path folder = scratch() / "a\nb\t\x1B 'caf\xE9'  \\n\xC2\xA0!";
  std::filesystem::create_directory(folder);
  shell("mv t.toml kernels.cl a*/");
  const Outcome run = clvet("check a*/t.toml user/check=bounds --results first.jsonl");
  EXPECT_EQ(pasted(run.out, "rerun"), 1) << run.text();
  const Outcome report = clvet("report first.jsonl --html page.html");
  EXPECT_EQ(pasted(report.out, "rerun"), 1) << report.text();
  EXPECT_EQ(pasted(report.out, "repro"), 0);
  EXPECT_THAT(read_file(scratch() / "page.html"),
              HasSubstr(R"($&apos;a\012b\011\033 \047caf\351\047\040 \134n\302\240!/)"));
}

TEST(TestFile, WithTheLongestAxesHasEveryCase) {
  Strings numbers;
  for (int n = 1; n <= 10'000; ++n) {
    numbers.push_back(std::to_string(n));
  }
  write_test("t", "twice",
             doubling("", "global = 16\nlocal = 1\nwhere = 'v > 5000'") + "[variants]\nv = [" +
                 join(numbers, ", ") + "]");
  const Strings ids = lines_of(clvet("list t.toml").out);
  EXPECT_THAT(ids, ::testing::Contains("user/t/n=13/v=10000/check=groups"));
  EXPECT_THAT(ids, ::testing::Not(::testing::Contains("user/t/n=13/v=5001/check=groups")));
}

TEST(TestFile, ThatIsEditedDuringTheRunEndsIt) {
  write_test("t", "never_ends",
             "global = 1\nlocal = 1\n[axes]\nn = [1, 2]\n[arguments]\n"
             "in = { input = 'float', size = 1 }\nout = { output = 'float', size = 1 }\nn = { "
             "scalar = 'int' }");
  const Outcome run =
      shell(fmt::format("{} check t.toml --timeout 3 --results edited.jsonl &\n"
                        "while [ ! -s edited.jsonl ] && kill -0 $!; do sleep 0.05; done; echo '// "
                        "new' >>kernels.cl; wait $!",
                        shell_quote(built("clvet"))));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("was changed during the run"));
}

TEST(TestFile, AFolderStandsForThoseInIt) {
  write_test("t", "twice", doubling());
  shell(
      "mkdir -p image/deeper; cp t.toml image/u.TOML; cp t.toml image/deeper; mv t.toml kernels.cl "
      "image");
  write_file("image/pyproject.toml", "[project]\ndynamic = true\n");
  EXPECT_EQ(lines_of(clvet("list ./image/check=bounds").out),
            (Strings{"user/t/n=13/check=bounds", "user/u/n=13/check=bounds"}));
  EXPECT_THAT(clvet("list image/info").out, ::testing::StartsWith("image/info"));
  EXPECT_THAT(clvet("list .").err, HasSubstr("has no test file"));
}

TEST(TestFile, BeyondALimitIsRefusedAtOnce) {
  const std::string ten = " = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n";
  write_test("t", "twice", fmt::format("[axes]\na{0}b{0}c{0}d{0}e{0}", ten));
  EXPECT_THAT(clvet("list t.toml").err, HasSubstr("the limit is 10000"));
  write_file("deep.toml", join(Strings(100'000, "a"), ".") + " = 1");
  EXPECT_THAT(clvet("list deep.toml").err, HasSubstr("nested too deeply"));
  shell("truncate -s 1G huge.toml");
  EXPECT_THAT(clvet("list huge.toml").err, HasSubstr("larger than 16 MiB"));
}

}  // namespace
}  // namespace clvet::testing
