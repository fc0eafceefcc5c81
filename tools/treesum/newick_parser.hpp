#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rankwise/partition.hpp"

namespace rankwise::treesum {

struct NewickNode {
  Range subtree;  ///< in preorder
  std::string_view label;
  double length;  ///< NaN if none is given
};

/// Reads Newick trees from pieces of text, without recursion. The text is itself an Euler tour, so each node
/// is known in full where it ends.
class NewickParser {
 public:
  using Sink = std::function<void(const NewickNode&)>;

  NewickParser(std::string name, Sink sink) : name_(std::move(name)), sink_(std::move(sink)) {}

  // Both throw `bad_input`.
  void parse(std::string_view text);
  void finish();

  std::int64_t nodes() const { return nodes_; }

 private:
  enum class State { plain, quoted, after_quote, comment };

  void take_plain(char letter);
  void add_to_word(char letter);
  void end_node();
  [[noreturn]] void fail(const std::string& problem) const;

  std::string name_;
  Sink sink_;
  std::int64_t line_ = 1;
  std::int64_t nodes_ = 0;
  std::vector<std::int64_t> open_;  ///< the inner nodes whose brackets are open

  State state_ = State::plain;
  char quote_ = '\'';
  std::int64_t comment_depth_ = 0;

  // The node whose label and length are being read.
  std::int64_t inner_ = -1;  ///< its number, unless it is a leaf
  std::string label_;
  std::string length_;
  std::string blanks_;  ///< since the last letter
  bool has_colon_ = false;
  bool was_quoted_ = false;
};

}  // namespace rankwise::treesum
