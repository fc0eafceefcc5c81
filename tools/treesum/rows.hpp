#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/table/batch.hpp"
#include "io/table/schema.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/error.hpp"

namespace rankwise::treesum {

/// One rank's rows of a table, kept in the rounds in which they came. The first column of text holds ids.
class Rows {
 public:
  explicit Rows(Schema schema) : schema_(std::move(schema)) {}

  /// Collective.
  void add_round(const Communicator& comm, Batch batch) {
    first_rows_.push_back(place_in_order(comm, static_cast<std::int64_t>(batch.rows), total_).begin);
    starts_.push_back(size() + static_cast<std::int64_t>(batch.rows));
    rounds_.push_back(std::move(batch));
  }

  const std::string& name() const { return schema_.name; }
  std::int64_t size() const { return starts_.back(); }
  std::int64_t total() const { return total_; }  ///< on all ranks
  std::vector<Batch>& rounds() { return rounds_; }
  const std::vector<Batch>& rounds() const { return rounds_; }

  // These take the index of one of this rank's rows, and are quickest in ascending order.

  std::string_view text(std::size_t column, std::int64_t index) const {
    const std::size_t row = seek(index);
    return rounds_[round_].texts[column][row];
  }

  /// Among the rows of all ranks, from 0.
  std::int64_t number(std::int64_t index) const {
    const auto row = static_cast<std::int64_t>(seek(index));
    return first_rows_[round_] + row;
  }

  /// Collective. If any rank has an `index`, all throw for the first such row of the input.
  void fault_first(const Communicator& comm, std::optional<std::int64_t> index,
                   const std::function<std::string(std::int64_t)>& describe) const {
    const std::int64_t first = all_reduce(comm, index ? number(*index) : INT64_MAX, Min<std::int64_t>{});
    agree(comm, [&] {
      if (index && number(*index) == first) throw bad_input(place(*index) + ": " + describe(*index));
    });
  }

 private:
  std::size_t seek(std::int64_t index) const {
    if (index < starts_[round_] || index >= starts_[round_ + 1]) {
      round_ = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
    }
    return index - starts_[round_];
  }

  std::string place(std::int64_t index) const {
    const std::size_t row = seek(index);
    return rounds_[round_].first_line > 0 ? schema_.place(rounds_[round_].line_of(row)) : name();
  }

  Schema schema_;
  std::vector<Batch> rounds_;
  std::vector<std::int64_t> starts_{0};
  std::vector<std::int64_t> first_rows_;
  std::int64_t total_ = 0;
  mutable std::size_t round_ = 0;
};

template <class Values, class Value>
std::optional<std::int64_t> index_of(const Values& values, const Value& value) {
  const auto found = std::find(values.begin(), values.end(), value);
  return found == values.end() ? std::nullopt : std::optional(found - values.begin());
}

/// The column of ids: the first, unless that is an index.
inline std::size_t id_column(const Schema& schema) {
  return schema.has_header && schema.columns.size() > 2 && schema.columns[0].name.empty() ? 1 : 0;
}

inline void keep_least(std::optional<std::int64_t>& least, std::int64_t index) {
  least = std::min(least.value_or(index), index);
}

}  // namespace rankwise::treesum
