// A Matrix Market file on many ranks. Rank 0 parses it piece by piece, and hands each piece's entries on.
#pragma once

#include <vector>

#include "io/shared_input.hpp"
#include "io/table/matrix_market.hpp"

namespace rankwise {

/// Members are collective unless const, and errors are agreed. The entries can be read once.
class MarketReader {
 public:
  /// Reads the header. The reader keeps the references.
  MarketReader(const Communicator& comm, Job& job, SharedInput& input);

  const MatrixShape& shape() const { return shape_; }

  /// Gives each entry that is not zero to the `owner` of its row: both, where symmetry stores one for two.
  void deal(const std::function<int(std::int64_t row)>& owner, const MatrixMarketParser::Sink& sink);

  /// The entries as they are stored, on every rank.
  std::vector<MatrixEntry> read_stored();

 private:
  bool parse_more(const std::function<void(std::string_view&)>& parse);
  bool parse_entries(const MatrixMarketParser::Sink& sink);

  const Communicator& comm_;
  Job& job_;
  SharedInput& input_;
  MatrixMarketParser parser_;
  MatrixShape shape_;
  std::string text_;
  std::int64_t offset_ = 0;
  bool ended_ = false;
};

}  // namespace rankwise
