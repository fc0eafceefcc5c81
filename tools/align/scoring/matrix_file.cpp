#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "align/input/text_cursor.hpp"
#include "align/scoring/matrices.hpp"
#include "io/input.hpp"

namespace rankwise::align {
namespace {

constexpr std::int64_t max_file_bytes = 1 << 20;
constexpr ByteSet separators = ByteSet::of(" \t,;\"");
constexpr ByteSet word_bytes =
    ByteSet::where([](int byte) { return byte > ' ' && byte != '#' && !separators.contains(byte); });

class MatrixParser {
 public:
  explicit MatrixParser(const std::string& path)
      : stream_(path), cursor_([this](std::span<char> buffer) { return stream_.read(buffer); }, 0) {}

  SubstitutionMatrix parse() {
    cursor_.skip_byte_order_mark();
    for (const std::string& word : next_words()) add_new_letter(word, matrix_.letters);
    if (matrix_.letters.empty()) fail("there is no line of letters; give a matrix in NCBI's format");
    for (Words words = next_words(); !words.empty(); words = next_words()) read_row(words);
    for (const char letter : matrix_.letters) {
      if (row_letters_.find(letter) == std::string::npos)
        fail(fmt::format("the row for {} is missing", letter));
    }
    return matrix_;
  }

 private:
  using Words = std::vector<std::string>;

  /// The words of the next line that has any, or none at the end of the file.
  Words next_words() {
    Words words;
    while (words.empty() && cursor_.peek() != TextCursor::end_of_text) {
      line_ = cursor_.lines_passed() + 1;
      for (std::string word = next_word(); !word.empty(); word = next_word()) words.push_back(word);
      if (cursor_.peek() == '\0') fail("the file seems to be UTF-16 or binary; save it as UTF-8 or ASCII");
      cursor_.skip_line();
    }
    return words;
  }

  std::string next_word() {
    std::string word;
    cursor_.skip(separators);
    cursor_.take(word_bytes, [&](std::string_view part) {
      if (cursor_.offset() > max_file_bytes) fail("this is too long for a matrix; give one in NCBI's format");
      word += part;
    });
    return word;
  }

  void read_row(const Words& words) {
    const char letter = add_new_letter(words.front(), row_letters_);
    if (matrix_.letters.find(letter) == std::string::npos)
      fail(fmt::format("the column for {} is missing", letter));
    if (words.size() != matrix_.letters.size() + 1) {
      fail(fmt::format("the row for {} has {} scores; give {}", letter, words.size() - 1,
                       matrix_.letters.size()));
    }
    for (std::size_t column = 0; column < matrix_.letters.size(); ++column) {
      matrix_.scores[letter_code(letter)][letter_code(matrix_.letters[column])] = score_of(words[column + 1]);
    }
  }

  char add_new_letter(const std::string& word, std::string& letters) const {
    const char letter = static_cast<char>(std::toupper(static_cast<unsigned char>(word.front())));
    if (word.size() != 1 || ((letter < 'A' || letter > 'Z') && letter != '*')) {
      fail(fmt::format("'{:.20}' is not a letter or *; rows and columns each need one, as in NCBI's format",
                       word));
    }
    if (letters.find(letter) != std::string::npos)
      fail(fmt::format("{} is listed twice; remove one", letter));
    letters += letter;
    return letter;
  }

  /// Biopython writes 4 as 4.0.
  int score_of(const std::string& word) const {
    double score = 0;
    const char* end = word.data() + word.size();
    const auto parsed = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, score);
    if (parsed.ec != std::errc() || parsed.ptr != end || score != std::round(score) ||
        std::abs(score) > max_score_size) {
      fail(fmt::format("'{0:.20}' is not a whole number from -{1} to {1}; scale the matrix", word,
                       max_score_size));
    }
    return static_cast<int>(score);
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw bad_input(fmt::format("{}:{}: {}", stream_.name(), line_, problem));
  }

  InputStream stream_;
  TextCursor cursor_;
  std::int64_t line_ = 1;
  SubstitutionMatrix matrix_;
  std::string row_letters_;
};

}  // namespace

SubstitutionMatrix read_matrix(const std::string& path) { return MatrixParser(path).parse(); }

}  // namespace rankwise::align
