// Memory that holds more than one array: a structure's fields, or a buffer and its aliases.
#pragma once

#include "suites/user/contents.hpp"

namespace clvet::user_suite {

// `memory` is all that of the slot's storage.
Array gather(const Slot& slot, const Bytes& memory);

// The bytes up to the end of the last argument that lies in this slot's memory.
std::size_t storage_size(const FileProblem& problem, std::size_t storage);

struct PackedContents {
  Array memory;
  std::vector<bool> is_given;  // for each byte; the others hold the prefill
};

PackedContents pack_contents(const FileProblem& problem, std::size_t storage,
                             const Contents& contents, Prefill prefill);

// Makes the contents of aliases agree where they overlap.
void reconcile_aliases(const FileProblem& problem, Contents& contents);

// The first value of an input that has changed where no result or scratch overlaps it.
std::optional<std::size_t> first_changed_value(const FileProblem& problem, const Slot& input,
                                               const Bytes& before, const Bytes& after);

// The bytes of an argument that is passed by value. A structure's padding is zero.
Bytes pack_value(const FileProblem& problem, std::size_t slot, const KernelLaunch& call);

}  // namespace clvet::user_suite
