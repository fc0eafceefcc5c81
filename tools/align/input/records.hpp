#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace rankwise::align {

/// Where a record starts in its file. Both count from 1.
struct Place {
  std::int64_t number = 0;
  std::int64_t line = 0;
};

struct Record {
  std::string_view name;
  std::string_view letters{};  ///< A to Z and '*'
  std::string_view quality{};  ///< empty for FASTA
  Place place{};
  std::string_view reverse_complement{};  ///< only of a query that is tried on both strands
  std::string_view rna_complement{};      ///< the same with U for T, if the query has neither of its own
};

/// Records packed into one string, as they are parsed and as they travel between ranks.
struct Records {
  /// Offsets in `text`.
  struct Entry {
    std::size_t name = 0;
    std::size_t letters = 0;
    std::size_t quality = 0;
    std::size_t end = 0;
    Place place;
  };

  std::string text;
  std::vector<Entry> entries;

  auto fields() { return std::tie(text, entries); }
  std::int64_t size() const { return std::ssize(entries); }

  Record operator[](std::int64_t index) const {
    const Entry& entry = entries[index];
    const auto part = [&](std::size_t begin, std::size_t end) {
      return std::string_view(text.data() + begin, end - begin);
    };
    return {part(entry.name, entry.letters), part(entry.letters, entry.quality),
            part(entry.quality, entry.end), entry.place};
  }

  void append(const Record& record) {
    const auto add = [&](std::string_view part) { return text.append(part).size(); };
    entries.push_back(
        {text.size(), add(record.name), add(record.letters), add(record.quality), record.place});
  }
};

/// One rank's records, and what keeps their text alive.
struct Share {
  std::vector<Record> records;
  std::vector<std::shared_ptr<const void>> storage;

  /// Gives `value` a fixed address for as long as this share or a copy lives.
  template <class T>
  T& keep(T value) {
    const auto kept = std::make_shared<T>(std::move(value));
    storage.push_back(kept);
    return *kept;
  }

  Records packed() const {
    Records all;
    for (const Record& record : records) all.append(record);
    return all;
  }

  void append(Records more) {
    const Records& kept = keep(std::move(more));
    for (std::int64_t i = 0; i < kept.size(); ++i) records.push_back(kept[i]);
  }
};

}  // namespace rankwise::align
