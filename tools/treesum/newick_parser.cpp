#include "treesum/newick_parser.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/table/cell.hpp"
#include "rankwise/error.hpp"

namespace rankwise::treesum {

namespace {

bool is_punctuation(char letter) {
  return std::string_view(",):;['\r\n").find(letter) != std::string_view::npos;
}

}  // namespace

void NewickParser::parse(std::string_view text) {
  for (const char letter : text) {
    if (state_ == State::after_quote && label_.ends_with('\\') && !is_punctuation(letter)) {
      label_.back() = quote_;  // as Biopython writes it
      label_ += letter;
      state_ = State::quoted;
    } else if (state_ == State::after_quote) {
      state_ = letter == quote_ ? State::quoted : State::plain;  // a quote in a label is doubled
      state_ == State::quoted ? label_.push_back(letter) : take_plain(letter);
    } else if (state_ == State::plain) {
      take_plain(letter);
    } else if (state_ == State::comment) {
      comment_depth_ += letter == '[' ? 1 : letter == ']' ? -1 : 0;
      if (comment_depth_ == 0) state_ = State::plain;
    } else if (letter == quote_) {
      state_ = State::after_quote;
    } else {
      label_ += letter;
    }
    line_ += letter == '\n' ? 1 : 0;
  }
}

void NewickParser::take_plain(char letter) {
  const bool has_begun = inner_ >= 0 || has_colon_ || was_quoted_ || !label_.empty();
  switch (letter) {
    case '(':
      if (has_begun) fail("'(' follows a node; put a comma or a semicolon before it, or quote the label");
      return open_.push_back(nodes_++);
    case ',':
    case ')':
      if (open_.empty()) fail(fmt::format("'{}' is outside all brackets; check that they match", letter));
      end_node();
      if (letter == ',') return;
      inner_ = open_.back();
      return open_.pop_back();
    case ';':
      if (!open_.empty()) fail("the tree ends inside brackets; add the missing ')'");
      if (has_begun) end_node();
      return;
    case ':':
      if (has_colon_) fail("a node has a second ':'; quote a label that holds one");
      has_colon_ = true;
      return;
    case '[':
      state_ = State::comment;
      comment_depth_ = 1;
      return;
    case ' ':
    case '\t': return blanks_.push_back(letter);
    case '\n':
    case '\r': return;  // some programs wrap lines even inside a label
    default: return add_to_word(letter);
  }
}

void NewickParser::add_to_word(char letter) {
  std::string& word = has_colon_ ? length_ : label_;
  if (!has_colon_ && was_quoted_)
    fail("text follows the quoted label " + quote_for_message(label_) + "; double any quote inside it");
  if (!has_colon_ && label_.empty() && (letter == '\'' || letter == '"')) {
    state_ = State::quoted;
    quote_ = letter;
    was_quoted_ = true;
    return;
  }
  if (!blanks_.empty() && !word.empty()) word += blanks_;
  blanks_.clear();
  word += letter;
}

void NewickParser::end_node() {
  double length = NAN;
  if (!length_.empty()) {
    const Cell cell = read_cell(length_, '.');
    if (!cell.is_number() || !std::isfinite(cell.real)) {
      fail("the branch length " + quote_for_message(length_) + " is not a finite number; correct it");
    }
    length = cell.real;
  }
  const std::int64_t number = inner_ >= 0 ? inner_ : nodes_++;
  sink_({{number, nodes_}, label_, length});
  inner_ = -1;
  label_.clear();
  length_.clear();
  has_colon_ = was_quoted_ = false;
}

void NewickParser::finish() {
  if (state_ == State::quoted)
    fail("the quoted label " + quote_for_message(label_) + " is never closed; close it");
  if (state_ == State::comment) fail("a comment is never closed; add the missing ']'");
  if (nodes_ == 0 && !label_.empty())
    fail("this has neither brackets nor a semicolon; give a tree in Newick");
  take_plain(';');
}

void NewickParser::fail(const std::string& problem) const {
  throw bad_input(fmt::format("{}:{}: {}", name_, line_, problem));
}

}  // namespace rankwise::treesum
