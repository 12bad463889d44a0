// What Oclgrind says of a kernel: races, divergent barriers and invalid accesses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.hpp"

namespace clvet {

// Takes Oclgrind's log in pieces of any size, and keeps one report of each kind and place.
class SimulatorReports {
 public:
  void read(std::string_view text);
  // The reports that follow come from this step of a pipeline, or with no name from none.
  void begin_step(const std::string& name);
  // Adds the reports so far to the record of the case that caused them, and forgets them. They fail
  // a case that has no failure of its own as strong.
  void move_to(Record& record);

 private:
  struct Report {
    std::string headline;  // less the address
    std::string kernel;
    Strings work_items;
    Strings places;  // FILE:LINE; a race has two
    std::string text;
    std::string step;
    std::size_t step_number = 0;
  };

  void read_line(std::string_view line);
  void end_report();
  static Failure failure_of(const Report& report);

  std::string partial_line_;
  Report current_;
  std::string step_;
  std::size_t step_number_ = 0;
  bool quotes_another_line_ = false;
  std::vector<Report> reports_;
};

bool is_simulator_report(const Record& record);

// A reproducer that also exits with 1 if the simulator reports anything.
std::string with_simulator_watch(const std::string& reproducer);
// Text for its end, with which it finds this driver though no .icd file names it.
std::string c_choose_driver(const std::string& library);

}  // namespace clvet
