// The page in Chromium, with real key presses, through its debugging pipe.
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/results.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

class Browser {
 public:
  Browser() {
    std::array<int, 2> ends = {};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    const std::string profile = "--user-data-dir=" + (scratch() / "profile").string();
    process_ = fork();
    if (process_ == 0) {
      // It reads descriptor 3 and writes 4.
      const int end = dup(ends[1]);
      dup2(end, 3);
      dup2(end, 4);
      // Its sandbox does not start for root, which is who runs tests in a container.
      execlp("chromium", "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--log-level=3",
             "--disable-background-networking", "--remote-debugging-pipe", profile.c_str(),
             nullptr);
      _exit(127);
    }
    close(ends[1]);
    socket_ = ends[0];
    const std::string target =
        field(call("Target.createTarget", R"("url":"about:blank")"), "targetId");
    session_ =
        field(call("Target.attachToTarget", R"("flatten":true,"targetId":)" + target), "sessionId");
    call("Page.enable");
    call("Runtime.enable");
    call("Log.enable");
  }

  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  // It ends when the pipe does.
  ~Browser() {
    close(socket_);
    waitpid(process_, nullptr, 0);
  }

  void open(const std::string& name, int width) {
    call("Emulation.setDeviceMetricsOverride",
         fmt::format(R"("width":{},"height":800,"deviceScaleFactor":1,"mobile":false)", width));
    events_.clear();
    call("Page.navigate", fmt::format(R"("url":"file://{}")", (scratch() / name).string()));
    while (events_.find("Page.loadEventFired") == std::string::npos) {
      events_ += receive();
    }
  }

  // As JSON. The script has no double quotes, and `one` and `all` select elements.
  std::string value(const std::string& script) {
    const std::string reply = call(
        "Runtime.evaluate",
        fmt::format(R"("expression":"{{ const all = (s) => [...document.querySelectorAll(s)]; )"
                    R"(const one = (s) => all(s)[0]; {} }}")",
                    script));
    EXPECT_THAT(reply, HasSubstr("\"value\":")) << script;
    return field(reply, "value");
  }

  void press(const std::string& key, int code, const std::string& text = {}) {
    for (const char* type : {"keyDown", "keyUp"}) {
      call("Input.dispatchKeyEvent",
           fmt::format(R"("type":"{}","key":"{}","windowsVirtualKeyCode":{},"text":"{}")", type,
                       key, code, text));
    }
  }

  // Whether the Tab key gets to such an element.
  bool tab_to(const std::string& selector) {
    for (int i = 0; i < 100; ++i) {
      press("Tab", 9);
      if (value("document.activeElement.matches('" + selector + "')") == "true") {
        return true;
      }
    }
    return false;
  }

  std::string call(const std::string& method, const std::string& parameters = {}) {
    const std::string start = fmt::format(R"({{"id":{},)", ++calls_);
    const std::string message =
        fmt::format(R"({}{}"method":"{}","params":{{{}}}}})", start,
                    session_.empty() ? "" : "\"sessionId\":" + session_ + ",", method, parameters);
    send(socket_, message.c_str(), message.size() + 1, MSG_NOSIGNAL);
    for (;;) {
      std::string reply = receive();
      if (reply.starts_with(start)) {
        return reply;
      }
      events_ += reply;
    }
  }

  const std::string& events() const { return events_; }

 private:
  static std::string field(const std::string& json, const std::string& key) {
    const std::size_t start = json.find("\"" + key + "\":") + key.size() + 3;
    return json.substr(start, json.find_first_of(",}", start) - start);
  }

  std::string receive() const {
    std::string message;
    for (char letter = 0; read(socket_, &letter, 1) == 1; message += letter) {
      if (letter == '\0') {
        return message;
      }
    }
    throw std::runtime_error("Chromium is not installed, or has ended");
  }

  pid_t process_;
  int socket_;
  int calls_ = 0;
  std::string session_;
  std::string events_;
};

// Of a real run with a planted defect, another device whose every word is hostile, and timings.
void write_page() {
  clvet(
      "check image/fill/dim=1d,3d/order=r,rgba,rx/type=float,signed_int8 "
      "image/transfer/dim=1d/order=a/type=float --results real.jsonl",
      plant("fill_swaps_channels"));
  Record record = failing("image/fill/order=r/type=float", hostile_text);
  record.log = record.failure->got = hostile_text + std::string(300, 'x');
  write_run("hostile.jsonl", {record}, made_up_header(hostile_text));
  write_run("bench.jsonl", {timed("color/a/size=8", 1), timed("color/a/size=16", 2)},
            made_up_header("Third", "bench"));
  ASSERT_EQ(clvet("report real.jsonl hostile.jsonl bench.jsonl --html page.html").status, 1);
}

TEST(ReleasePage, ShowsAllOfItselfAtAnyWidthAndRunsNoneOfItsText) {
  ASSERT_NO_FATAL_FAILURE(write_page());
  Browser browser;
  for (const int width : {1280, 320}) {
    browser.open("page.html", width);
    EXPECT_EQ(browser.value("all('details').forEach((d) => d.open = true);"
                            "document.documentElement.scrollWidth <= innerWidth"),
              "true")
        << width;
    EXPECT_EQ(browser.value("one('h1').getBoundingClientRect().bottom < innerHeight"), "true");
    EXPECT_EQ(browser.value(
                  "all('img').length >= 3 && all('img').every((i) => i.naturalWidth > 0 && i.alt)"),
              "true");
    EXPECT_EQ(browser.value("one('.plots .line').getBoundingClientRect().width > 50"), "true");
    // No state is told by its colour alone.
    EXPECT_EQ(
        browser.value(
            "new Set(['pass', 'fail', 'skip'].map((c) => one('td.' + c).textContent[0])).size"),
        "3");
    EXPECT_EQ(
        browser.value(
            "window.hit === undefined && all('.device')[1].textContent.includes('<img src=x')"),
        "true");
    // Nothing threw, and nothing was fetched or barred.
    EXPECT_THAT(browser.events(),
                ::testing::Not(::testing::ContainsRegex("exceptionThrown|entryAdded")));
  }
}

TEST(ReleasePage, WorksByKeyboard) {
  ASSERT_NO_FATAL_FAILURE(write_page());
  Browser browser;
  browser.open("page.html", 1280);
  const std::string rows = "all('.matrix tbody tr').filter((r) => r.offsetHeight > 0).length";

  ASSERT_TRUE(browser.tab_to(".finding[open] > summary"));
  browser.press("Enter", 13, "\\r");
  EXPECT_EQ(browser.value("document.activeElement.parentElement.open"), "false");

  ASSERT_TRUE(browser.tab_to("#filter"));
  EXPECT_EQ(browser.value(rows), "5");
  browser.call("Input.insertText", R"("text":"FLOAT")");
  EXPECT_EQ(browser.value(rows), "3");
  ASSERT_TRUE(browser.tab_to("#show"));
  browser.press("ArrowDown", 40);
  EXPECT_EQ(browser.value(rows), "2");
  browser.press("ArrowDown", 40);
  EXPECT_EQ(browser.value(rows), "4");

  browser.value("all('details').forEach((d) => d.open = false); 0");
  ASSERT_TRUE(browser.tab_to("td.fail a"));
  browser.press("Enter", 13, "\\r");
  EXPECT_EQ(browser.value("one('.finding[open]').id === location.hash.slice(1)"), "true");
  EXPECT_TRUE(browser.tab_to(".finding[open] button"));
}

}  // namespace
}  // namespace clvet::testing
