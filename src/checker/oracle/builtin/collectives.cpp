#include "oracle/builtin/collectives.hpp"

#include <bitset>

#include "oracle/builtin/functions/table.hpp"

namespace clvet::builtin {
namespace {

using Call = const CollectiveCall&;
using Answer = std::optional<Allowed>;
using Collectives = std::vector<Collective>;

constexpr const char* sub_groups_feature = "__opencl_c_subgroups";
constexpr const char* work_groups_feature = "__opencl_c_work_group_collective_functions";

// The clustered functions are called with this size, in sub-groups that are at least as large.
constexpr std::size_t cluster_size = 4;

Allowed just(const ScalarType& type, Exact value) {
  return type.is_real() ? Allowed::exactly(static_cast<double>(value))
                        : Allowed::near_integer(value, 0);
}

Allowed just(std::size_t number) {
  return Allowed::exactly(static_cast<double>(number));
}

Types types_of_32_bits_and_half() {
  return {scalar::i32, scalar::u32, scalar::i64, scalar::u64,
          scalar::f16, scalar::f32, scalar::f64};
}

// Reductions and scans

struct Operation {
  std::string name;
  Exact identity;  // before it is converted to the type; -1 is all bits set
  Exact (*apply)(const ScalarType& type, Exact a, Exact b);
  CollectiveInputs inputs;
};

Int128 whole(Exact value) {
  return static_cast<Int128>(value);
}

std::vector<Operation> collective_operations() {
  using T = const ScalarType&;
  using enum CollectiveInputs;
  return {
      {"add", 0,
       [](T t, Exact a, Exact b) { return t.is_real() ? a + b : wrapped(t, whole(a) + whole(b)); },
       addends},
      {"min", HUGE_VAL, [](T, Exact a, Exact b) { return std::min(a, b); }, any},
      {"max", -HUGE_VAL, [](T, Exact a, Exact b) { return std::max(a, b); }, any},
      {"mul", 1, [](T, Exact a, Exact b) { return a * b; }, factors},
      {"and", -1, [](T t, Exact a, Exact b) { return wrapped(t, whole(a) & whole(b)); },
       mostly_set},
      {"or", 0, [](T t, Exact a, Exact b) { return wrapped(t, whole(a) | whole(b)); },
       mostly_clear},
      {"xor", 0, [](T t, Exact a, Exact b) { return wrapped(t, whole(a) ^ whole(b)); }, any},
      {"logical_and", 1, [](T, Exact a, Exact b) -> Exact { return a != 0 && b != 0; }, predicates},
      {"logical_or", 0, [](T, Exact a, Exact b) -> Exact { return a != 0 || b != 0; }, predicates},
      {"logical_xor", 0, [](T, Exact a, Exact b) -> Exact { return (a != 0) != (b != 0); },
       predicates},
  };
}

// Of the active members from `first` up to `end`.
Allowed combined(Call call, const Operation& operation, std::size_t first, std::size_t end) {
  Exact total = operation.identity == -1
                    ? wrapped(call.type, -1)
                    : call.type.round(operation.identity, Rounding::toward_zero);
  for (std::size_t i = first; i < std::min(end, call.members.size()); ++i) {
    total =
        call.members[i].is_active ? operation.apply(call.type, total, call.members[i].x) : total;
  }
  return just(call.type, total);
}

// A row whose name is `stem` and the operation's. `types` are those of the arithmetic operations.
Collective reduction(const std::string& stem, const Operation& operation, Types types,
                     const std::string& needs) {
  const bool is_logical = operation.inputs == CollectiveInputs::predicates;
  if (is_logical) {
    types = {scalar::i32};
  } else if (contains(std::array{"and", "or", "xor"}, operation.name)) {
    std::erase_if(types, [](const ScalarType& type) { return type.is_real(); });
  }
  const bool is_clustered = stem.find("clustered") != std::string::npos;
  const auto reference = [=](Call call) -> Answer {
    if (is_clustered) {
      const std::size_t first = call.self - call.self % cluster_size;
      return call.reported_max_size < cluster_size
                 ? Answer()
                 : combined(call, operation, first, first + cluster_size);
    }
    const std::size_t own = stem.ends_with("inclusive") ? 1 : 0;
    return combined(call, operation, 0, stem.ends_with("reduce") ? SIZE_MAX : call.self + own);
  };
  const std::string call = is_clustered ? "@(x, " + std::to_string(cluster_size) + ")" : "@(x)";
  return {stem + "_" + operation.name,
          call + (is_logical ? " != 0" : ""),
          reference,
          types,
          needs,
          operation.inputs};
}

void add_reductions(Collectives& rows) {
  for (const Operation& operation : collective_operations()) {
    const bool is_core = contains(std::array{"add", "min", "max"}, operation.name);
    for (const std::string kind : {"reduce", "scan_inclusive", "scan_exclusive"}) {
      rows.push_back(
          reduction("work_group_" + kind, operation, types_of_32_bits_and_half(),
                    is_core ? work_groups_feature : "cl_khr_work_group_uniform_arithmetic"));
      if (is_core) {
        rows.push_back(reduction("sub_group_" + kind, operation, all_types(), sub_groups_feature));
      }
      rows.push_back(reduction("sub_group_non_uniform_" + kind, operation, all_types(),
                               "cl_khr_subgroup_non_uniform_arithmetic"));
      rows.back().may_diverge = true;
    }
    rows.push_back(reduction("sub_group_clustered_reduce", operation, all_types(),
                             "cl_khr_subgroup_clustered_reduce"));
    rows.back().may_diverge = true;
  }
}

// Votes

std::size_t first_active(Call call) {
  return std::ranges::find(call.members, true, &Member::is_active) - call.members.begin();
}

Answer all_equal(Call call) {
  const Exact first = call.members[first_active(call)].x;
  return just(std::ranges::all_of(
      call.members, [&](const Member& one) { return !one.is_active || one.x == first; }));
}

void add_votes(Collectives& rows) {
  const char* extension = "cl_khr_subgroup_non_uniform_vote";
  const std::vector<Operation> operations = collective_operations();
  for (const auto& [stem, needs] : {std::pair("work_group_", work_groups_feature),
                                    {"sub_group_", sub_groups_feature},
                                    {"sub_group_non_uniform_", extension}}) {
    for (const auto& [name, operation] : {std::pair("all", "logical_and"), {"any", "logical_or"}}) {
      Collective& row =
          rows.emplace_back(reduction("reduce", row_named(operations, operation), {}, needs));
      row.name = std::string(stem) + name;
      row.may_diverge = needs == extension;
    }
  }
  rows.push_back({"sub_group_non_uniform_all_equal", "@(x) != 0", all_equal, all_types(), extension,
                  CollectiveInputs::mostly_equal, true, true});
  rows.push_back({"sub_group_elect",
                  "@() != 0",
                  [](Call call) { return just(call.self == first_active(call)); },
                  {scalar::u32},
                  extension,
                  CollectiveInputs::any,
                  true,
                  true});
}

// Broadcasts, shuffles and rotations

// `source` gives the member whose x is the result.
Collective exchange(const char* name, const char* expression, const char* needs,
                    std::size_t (*source)(Call call)) {
  const auto reference = [=](Call call) -> Answer {
    const std::size_t from = source(call);
    return from < call.members.size() && call.members[from].is_active
               ? just(call.type, call.members[from].x)
               : Answer();
  };
  return {.name = name,
          .expression = expression,
          .reference = reference,
          .types = all_types(),
          .needs = needs,
          .may_diverge = std::string_view(needs).starts_with("cl_khr")};
}

std::size_t common_index(Call call) {
  return call.common % call.members.size();
}

std::size_t own_index(Call call) {
  return call.members[call.self].y % call.members.size();
}

void add_exchanges(Collectives& rows) {
  for (const char* ids :
       {"common % size_x", "common % size_x, common / size_x % size_y",
        "common % size_x, common / size_x % size_y, common / (size_x * size_y) % size_z"}) {
    Collective& row =
        rows.emplace_back(exchange("work_group_broadcast", "", work_groups_feature, common_index));
    row.expression = std::string("@(x, ") + ids + ")";
    row.types = types_of_32_bits_and_half();
    row.most_dimensions = split(ids, ',').size();
    row.keys = "/ids=" + std::to_string(row.most_dimensions);
  }
  const char* ballot = "cl_khr_subgroup_ballot";
  const char* shuffle = "cl_khr_subgroup_shuffle";
  const char* relative = "cl_khr_subgroup_shuffle_relative";
  const char* rotate = "cl_khr_subgroup_rotate";
  rows.insert(
      rows.end(),
      {exchange("sub_group_broadcast", "@(x, common % size)", sub_groups_feature, common_index),
       exchange("sub_group_non_uniform_broadcast", "@(x, common % size)", ballot, common_index),
       exchange("sub_group_broadcast_first", "@(x)", ballot, first_active),
       exchange("sub_group_shuffle", "@(x, y % size)", shuffle, own_index),
       exchange("sub_group_shuffle_xor", "@(x, y % size)", shuffle,
                [](Call call) { return call.self ^ own_index(call); }),
       exchange("sub_group_shuffle_up", "@(x, y % size)", relative,
                [](Call call) { return call.self - own_index(call); }),
       exchange("sub_group_shuffle_down", "@(x, y % size)", relative,
                [](Call call) { return call.self + own_index(call); }),
       exchange("sub_group_rotate", "@(x, (int)(common % size))", rotate,
                [](Call call) {
                  return (call.self + common_index(call)) %
                         std::max<std::size_t>(call.reported_max_size, 1);
                }),
       exchange("sub_group_clustered_rotate", "@(x, (int)(common % 4), 4)", rotate, [](Call call) {
         const std::size_t first = call.self - call.self % cluster_size;
         return call.reported_max_size < cluster_size
                    ? SIZE_MAX
                    : first + (call.self + call.common) % cluster_size;
       })});
}

// Ballots

constexpr std::size_t ballot_bits = 128;
using Ballot = std::bitset<ballot_bits>;

// As BALLOT_OF in collectives.cl.
Ballot ballot_of(std::uint32_t bits) {
  Ballot ballot;
  for (const std::uint32_t factor : {7, 5, 3, 1}) {
    ballot = ballot << 32 | Ballot(bits * factor);
  }
  return ballot;
}

Ballot bits_below(std::size_t end) {
  return ~(~Ballot() << end);
}

// The member's own ballot, without the bits that stand for no work-item.
Ballot own_ballot(Call call) {
  return ballot_of(call.members[call.self].y) & bits_below(call.reported_max_size);
}

Ballot votes_of(Call call) {
  Ballot ballot;
  for (std::size_t i = 0; i < std::min(call.members.size(), ballot_bits); ++i) {
    ballot[i] = call.members[i].is_active && call.members[i].x != 0;
  }
  return ballot;
}

Answer end_of_ballot(Call call, bool is_highest) {
  Answer found;
  const Ballot ballot = own_ballot(call);
  for (std::size_t i = 0; i < ballot_bits && (is_highest || !found); ++i) {
    found = ballot[i] ? just(i) : found;
  }
  return found;
}

Collective ballot_row(const std::string& name, const std::string& expression,
                      const std::function<Answer(Call)>& reference) {
  return {
      name,
      expression,
      [=](Call call) { return call.reported_max_size <= ballot_bits ? reference(call) : Answer(); },
      {scalar::i32},
      "cl_khr_subgroup_ballot",
      CollectiveInputs::predicates,
      true,
      true};
}

// Each work-item reports one of the four words of a ballot.
Collective ballot_words(const char* name, const std::string& call_text, Ballot (*ballot)(Call)) {
  return ballot_row(name, "word_of(" + call_text + ", y % 4)", [=](Call call) {
    return just((ballot(call) >> 32 * (call.members[call.self].y % 4) & bits_below(32)).to_ulong());
  });
}

void add_ballots(Collectives& rows) {
  const char* of_own = "@(BALLOT_OF(y))";
  rows.insert(
      rows.end(),
      {ballot_words("sub_group_ballot", "@(x)", votes_of),
       ballot_words("get_sub_group_eq_mask", "@()",
                    [](Call call) { return Ballot(1) << call.self; }),
       ballot_words("get_sub_group_le_mask", "@()",
                    [](Call call) { return bits_below(call.self + 1); }),
       ballot_words("get_sub_group_lt_mask", "@()",
                    [](Call call) { return bits_below(call.self); }),
       ballot_words(
           "get_sub_group_ge_mask", "@()",
           [](Call call) { return bits_below(call.reported_max_size) & ~bits_below(call.self); }),
       ballot_words("get_sub_group_gt_mask", "@()",
                    [](Call call) {
                      return bits_below(call.reported_max_size) & ~bits_below(call.self + 1);
                    }),
       ballot_row("sub_group_inverse_ballot", "@(BALLOT_OF(common)) != 0",
                  [](Call call) { return just((ballot_of(call.common) >> call.self)[0]); }),
       ballot_row("sub_group_ballot_bit_extract", "@(BALLOT_OF(common), y % size) != 0",
                  [](Call call) { return just((ballot_of(call.common) >> own_index(call))[0]); }),
       ballot_row("sub_group_ballot_bit_count", of_own,
                  [](Call call) { return just(own_ballot(call).count()); }),
       ballot_row(
           "sub_group_ballot_inclusive_scan", of_own,
           [](Call call) { return just((own_ballot(call) & bits_below(call.self + 1)).count()); }),
       ballot_row(
           "sub_group_ballot_exclusive_scan", of_own,
           [](Call call) { return just((own_ballot(call) & bits_below(call.self)).count()); }),
       ballot_row("sub_group_ballot_find_lsb", of_own,
                  [](Call call) { return end_of_ballot(call, false); }),
       ballot_row("sub_group_ballot_find_msb", of_own,
                  [](Call call) { return end_of_ballot(call, true); })});
}

// Work-item functions. The layout is the driver's choice, so they are held to one another: the ids
// must count up from 0, and the sizes must be the numbers of work-items that report those ids.

Answer max_sub_group_size(Call call) {
  if (call.required_size == 0 && call.sub_groups == 1) {
    return Allowed::between(static_cast<double>(call.largest_sub_group), UINT32_MAX);
  }
  // A lone sub-group that is smaller than the required size may count as the largest.
  Allowed allowed = just(call.required_size != 0 ? call.required_size : call.largest_sub_group);
  return call.sub_groups == 1 && call.largest_sub_group < call.required_size
             ? allowed.or_exactly(static_cast<double>(call.largest_sub_group))
             : allowed;
}

void add_queries(Collectives& rows) {
  const auto add = [&](const char* name, Answer (*reference)(Call)) {
    rows.push_back(
        {name, "@()", reference, {scalar::u32}, sub_groups_feature, CollectiveInputs::any, true});
  };
  add("get_sub_group_size", [](Call call) -> Answer { return just(call.members.size()); });
  add("get_max_sub_group_size", max_sub_group_size);
  add("get_num_sub_groups", [](Call call) -> Answer { return just(call.sub_groups); });
  add("get_enqueued_num_sub_groups", [](Call call) -> Answer { return just(call.sub_groups); });
  add("get_sub_group_id", [](Call call) -> Answer { return just(call.sub_group); });
  add("get_sub_group_local_id", [](Call call) -> Answer { return just(call.self); });
}

}  // namespace

std::string_view Collective::also_needs(const ScalarType& type) const {
  const bool is_small_integer = !type.is_real() && type.size < 4;
  return is_small_integer && needs == sub_groups_feature ? "cl_khr_subgroup_extended_types" : "";
}

Bound Collective::bound() const {
  if (name == "get_max_sub_group_size") {
    return {Basis::policy, "docs/builtin-bounds.md, \"Work-groups and sub-groups\""};
  }
  if (name.starts_with("get_") && !name.ends_with("_mask")) {
    return {Basis::spec, "OpenCL C, \"Work-Item Functions\""};
  }
  return {Basis::spec, is_of_sub_group() ? "OpenCL C, \"Sub-Group Functions\""
                                         : "OpenCL C, \"Work-group Collective Functions\""};
}

const std::vector<Collective>& all_collectives() {
  static const Collectives all = [] {
    Collectives rows;
    for (const auto add : {add_queries, add_votes, add_exchanges, add_reductions, add_ballots}) {
      add(rows);
    }
    return rows;
  }();
  return all;
}

}  // namespace clvet::builtin
