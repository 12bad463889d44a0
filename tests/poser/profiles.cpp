#include "poser/profiles.hpp"

#include <charconv>
#include <sstream>
#include <stdexcept>

namespace posed {
namespace {

struct Key {
  std::string_view name;
  Field Profile::*field;
};

constexpr std::array<Key, 24> keys = {{{"version", &Profile::version},
                                       {"units", &Profile::units},
                                       {"group", &Profile::group},
                                       {"item", &Profile::item},
                                       {"kernel_group", &Profile::kernel_group},
                                       {"launch_group", &Profile::launch_group},
                                       {"multiple", &Profile::multiple},
                                       {"char_width", &Profile::char_width},
                                       {"float_width", &Profile::float_width},
                                       {"local", &Profile::local},
                                       {"buffer", &Profile::buffer},
                                       {"global", &Profile::global},
                                       {"cache", &Profile::cache},
                                       {"arguments", &Profile::arguments},
                                       {"alignment", &Profile::alignment},
                                       {"address_bits", &Profile::address_bits},
                                       {"embedded", &Profile::embedded},
                                       {"int64", &Profile::int64},
                                       {"doubles", &Profile::doubles},
                                       {"halves", &Profile::halves},
                                       {"denormals", &Profile::denormals},
                                       {"rounded_division", &Profile::rounded_division},
                                       {"unified", &Profile::unified},
                                       {"out_of_order", &Profile::out_of_order}}};

template <class Table>
const auto& row_for(const Table& table, std::string_view name, const std::string& variable) {
  std::string names;
  for (const auto& row : table) {
    if (row.name == name) {
      return row;
    }
    names.append(" ").append(row.name);
  }
  throw std::invalid_argument(variable + " has '" + std::string(name) +
                              "', which is none of:" + names);
}

std::uint64_t value_in(const std::string& setting) {
  constexpr std::array<std::pair<std::string_view, std::uint64_t>, 4> units = {
      {{"", 1}, {"K", kib}, {"M", mib}, {"G", gib}}};
  const char* end = setting.data() + setting.size();
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(setting.data() + setting.find('=') + 1, end, number);
  for (const auto& [letter, factor] : units) {
    if (error == std::errc() && std::string_view(rest, end) == letter) {
      return number * factor;
    }
  }
  throw std::invalid_argument("CLVET_POSE_LIMITS has '" + setting +
                              "', which is not KEY=NUMBER with an optional K, M or G");
}

}  // namespace

Profile read_profile(std::string_view name, const std::string& limits) {
  Profile profile = name.empty() ? Profile{} : row_for(profiles, name, "CLVET_POSE");
  std::istringstream settings(limits);
  for (std::string setting; settings >> setting;) {
    const Key& key = row_for(keys, setting.substr(0, setting.find('=')), "CLVET_POSE_LIMITS");
    profile.*key.field = value_in(setting);
  }
  return profile;
}

}  // namespace posed
