#pragma once

#include "worker/session.hpp"

namespace clvet {

// Answers one request. It never throws: whatever goes wrong is the record's status.
Reply execute(Session& session, const Request& request);

}  // namespace clvet
