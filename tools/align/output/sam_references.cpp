#include "align/output/sam_references.hpp"

#include <unordered_map>

#include "rankwise/collectives.hpp"

namespace rankwise::align {
namespace {

using Indices = std::vector<std::int64_t>;

/// For each list, the entries whose name belongs to an earlier record in any of them.
std::vector<Indices> find_repeats(const std::vector<Records>& lists) {
  std::unordered_map<std::string_view, std::int64_t> first_number = {{"*", 0}, {"=", 0}};
  for (const Records& list : lists) {
    for (std::int64_t i = 0; i < list.size(); ++i) {
      const Record record = list[i];
      std::int64_t& first = first_number.try_emplace(record.name, record.place.number).first->second;
      first = std::min(first, record.place.number);
    }
  }
  std::vector<Indices> repeats;
  for (const Records& list : lists) {
    Indices& indices = repeats.emplace_back();
    for (std::int64_t i = 0; i < list.size(); ++i) {
      if (first_number[list[i].name] != list[i].place.number) indices.push_back(i);
    }
  }
  return repeats;
}

/// Collective. Equal names meet on the rank that their hash picks.
std::int64_t rename_repeats(const Communicator& comm, std::span<Share> targets) {
  std::vector<Records> names(comm.size());
  std::vector<std::vector<std::pair<Share*, Record*>>> origins(comm.size());
  for (Share& share : targets) {
    for (Record& record : share.records) {
      const std::size_t judge = std::hash<std::string_view>()(record.name) % comm.size();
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
