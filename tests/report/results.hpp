// Results files that the tests make up.
#pragma once

#include "record/protocol.hpp"
#include "support/program.hpp"
#include "text/format.hpp"

namespace clvet::testing {

inline RunHeader made_up_header(const std::string& device = "Device",
                                const std::string& mode = "check") {
  return {"0", {"clvet"}, mode, {"0:0", device, "cpu", "Vendor", "OpenCL", "Platform", "1"}};
}

inline Record passing(const std::string& id) {
  return {CaseId(id), "driver"};
}

inline Record failing(const std::string& id, const std::string& pattern = {},
                      Basis basis = Basis::spec) {
  const std::string what = "1 of 2 pixels is wrong";
  Failure failure({basis, "a rule"}, what, "an input", "0", "1", pattern);
  failure.kind = FailureKind::wrong_values;
  Record record = {CaseId(id), "driver"};
  record.fail(failure);
  return record;
}

inline Record crashing(const std::string& id) {
  return {CaseId(id),    "driver", Status::crash, "the worker was killed by signal 6 (Aborted)",
          Cause::signal, "Aborted"};
}

inline Record skipping(const std::string& id) {
  return {CaseId(id), "driver", Status::skip, "no such format"};
}

// Nine samples that lie within `noise`, a share, of `seconds`.
inline Record timed(const std::string& id, double seconds, double noise = 0.01, double copy = 1) {
  Timing timing = {{1e9, 0}};
  for (int i = -4; i <= 4; ++i) {
    timing.kernel.push_back(seconds * (1 + noise * i / 4));
    timing.copy.push_back(copy);
  }
  timing.full = timing.kernel;
  return {.id = CaseId(id), .impl = "clvet", .timing = timing};
}

inline void write_run(const std::string& name, const std::vector<Record>& records,
                      const RunHeader& header = made_up_header()) {
  std::string text = json_line(header) + "\n";
  for (const Record& record : records) {
    text += json_line(record) + "\n";
  }
  write_file(name, text);
}

// What would end an element, a comment or a script, or be no XML at all.
inline const std::string hostile_text =
    "</script></style><img src=x onerror='window.hit=1'>]]>--> & \"q\" `<b>` {0} \x01\x1b";

}  // namespace clvet::testing
