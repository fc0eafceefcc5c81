#include "align/output/sam_references.hpp"

#include <algorithm>

#include "rankwise/collectives.hpp"

namespace rankwise::align {
namespace {

using Indices = std::vector<std::int64_t>;
constexpr std::hash<std::string_view> hash_of;

/// For each list, the entries whose name is reserved, or belongs to an earlier record in any of them.
std::vector<Indices> find_repeats(const std::vector<Records>& lists) {
  struct Name {
    std::size_t hash;  ///< compared first, for speed
    std::string_view text;
    std::int64_t number;
    std::size_t list;
    std::int64_t index;
  };
  std::vector<Name> names;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    for (std::int64_t index = 0; index < lists[list].size(); ++index) {
      const Record record = lists[list][index];
      names.push_back({hash_of(record.name), record.name, record.place.number, list, index});
    }
  }
  std::ranges::sort(names, {}, [](const Name& name) { return std::tie(name.hash, name.text, name.number); });
  std::vector<Indices> repeats(lists.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Name& name = names[i];
    const bool repeated = i > 0 && name.hash == names[i - 1].hash && name.text == names[i - 1].text;
    if (repeated || name.text == "*" || name.text == "=") repeats[name.list].push_back(name.index);
  }
  return repeats;
}

/// Collective. Equal names meet on the rank that their hash picks.
std::int64_t rename_repeats(const Communicator& comm, std::span<Share> targets) {
  std::vector<Records> names(comm.size());
  std::vector<std::vector<std::pair<Share*, Record*>>> origins(comm.size());
  for (Share& share : targets) {
    for (Record& record : share.records) {
      const std::size_t judge = hash_of(record.name) % comm.size();
      names[judge].append({.name = record.name, .place = record.place});
      origins[judge].emplace_back(&share, &record);
    }
  }
  const std::vector<Indices> repeats = all_to_all(comm, find_repeats(all_to_all(comm, std::move(names))));
  std::int64_t renamed = 0;
  for (int judge = 0; judge < comm.size(); ++judge) {
    for (const std::int64_t index : repeats[judge]) {
      const auto [share, record] = origins[judge][index];
      record->name = share->keep(std::string(record->name) + '#' + std::to_string(record->place.number));
      ++renamed;
    }
  }
  return all_reduce(comm, renamed, Sum<std::int64_t>{});
}

}  // namespace

std::int64_t make_names_distinct(const Communicator& comm, std::span<Share> targets) {
  std::int64_t total = 0;
  // A new name may itself be taken.
  while (const std::int64_t renamed = rename_repeats(comm, targets)) total += renamed;
  return total;
}

void write_references(Text& text, const Share& targets) {
  for (const Record& target : targets.records) {
    if (!target.letters.empty())
      text << "@SQ\tSN:" << target.name << "\tLN:" << target.letters.size() << '\n';
  }
}

}  // namespace rankwise::align
