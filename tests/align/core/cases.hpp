// Seeded random scorings and pairs, and the comparison with the reference.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <random>
#include <string>

#include "align/core/batch.hpp"
#include "reference.hpp"

namespace rankwise::align {

struct Sequences {
  std::string query;
  std::string target;

  Pair pair() const { return {query, target}; }
};

/// One scoring and mode, and any number of pairs to align under them.
class RandomCase {
 public:
  explicit RandomCase(std::uint64_t seed) : random_(seed) {
    mode = static_cast<Mode>(between(0, 3));
    alphabet_ = one_of<std::string>({"ACGT", "ACGT", "AC", "ACGTN", "ABCDEFGHIJKLMNOPQRSTUVWXYZ*"});
    scoring = random_scoring();
  }

  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return std::data(choices)[between(0, static_cast<int>(choices.size()) - 1)];
  }

  std::string letters(int length) {
    std::string text(length, 'A');
    for (char& letter : text) letter = alphabet_[between(0, static_cast<int>(alphabet_.size()) - 1)];
    return text;
  }

  /// A copy with that percentage of edits, some of them long gaps, and now and then with other ends.
  std::string relative_of(const std::string& original, int percent) {
    const int longest = static_cast<int>(original.size()) / 4 + 1;
    std::string copy = letters(one_of({0, 0, 0, between(0, longest)}));
    for (std::size_t k = one_of({0, 0, 0, between(0, longest)}); k < original.size(); ++k) {
      const int edit = between(0, 99) < percent ? between(0, 4) : -1;
      const int length = edit >= 0 && between(0, 15) == 0 ? between(1, longest) : 1;
      if (edit == 0) k += length - 1;
      if (edit == 1) copy += letters(length);
      if (edit != 0) copy += edit > 1 ? letters(1)[0] : original[k];
    }
    copy += letters(one_of({0, 0, 0, between(0, longest)}));
    return copy.empty() ? letters(1) : copy;
  }

  /// Neither sequence is empty. A repeat makes many ties.
  Sequences sequences(int length, int percent) {
    std::string first = letters(length);
    if (between(0, 5) == 0) {
      const std::size_t period = between(1, 30);
      for (std::size_t k = period; k < first.size(); ++k) first[k] = first[k - period];
    }
    std::string second =
        percent < 100 ? relative_of(first, percent) : letters(between(1, length + length / 2));
    if (between(0, 1) == 0) std::swap(first, second);
    return {first, second};
  }

  int any_divergence() { return one_of({0, 1, 3, 10, 30, 100}); }
  Detail any_detail() { return one_of({Detail::score_only, Detail::traceback, Detail::traceback}); }

  /// Fails the property unless `found` is what the reference gives.
  void check(Pair pair, Detail detail, const Alignment& found) const {
    const Alignment expected = reference::align(pair, scoring, mode);
    if (detail == Detail::score_only ? found.score == expected.score : found == expected) return;
    RC_FAIL(fmt::format("mode {}, scoring {} {} {} {}{}\n{}\n{}\nexpected {}\nfound    {}",
                        static_cast<int>(mode), scoring.match, scoring.mismatch, scoring.gap_open,
                        scoring.gap_extend, scoring.matrix ? " with a matrix" : "", pair.query, pair.target,
                        describe(expected), describe(found)));
  }

  Mode mode;
  Scoring scoring;

 private:
  static std::string describe(const Alignment& alignment) {
    std::string text =
        fmt::format("{} at {}, {}: ", alignment.score, alignment.query.begin, alignment.target.begin);
    for (const CigarRun& run : alignment.cigar) text += fmt::format("{}{}", run.length, run.operation);
    return text;
  }

  /// The usual scorings, and odd ones of every size around the limits of each lane width.
  Scoring random_scoring() {
    const int kind = between(0, 9);
    if (kind < 3) return one_of<Scoring>({{1, 0, 0, 1}, {0, -1, 0, 1}, {2, -4, 4, 2}, {1, -1, 0, 2}});
    const int size = one_of({2, 4, 4, 12, 25, 40, 130, 8000, max_score_size});
    Scoring odd{between(kind == 3 ? -size : 0, size), between(-size, kind == 3 ? size : 0),
                one_of({0, between(0, size), between(0, size)}), between(0, one_of({size, size / 4 + 1}))};
    if (kind < 7) return odd;
    odd.matrix.emplace();
    for (int row = 0; row < letter_count; ++row) {
      for (int& score : odd.matrix->scores[row]) score = between(-size, size / 3);
      odd.matrix->scores[row][row] = between(-size / 4, size);
    }
    return odd;
  }

  std::mt19937_64 random_;
  std::string alphabet_;
};

/// Checks a property of random cases on every Highway target that this processor has, `rounds` for each seed.
template <class Property>
void check_on_all_targets(int rounds, Property property) {
  const std::int64_t supported = hwy::SupportedTargets();
  for (std::int64_t targets = supported & HWY_TARGETS; targets != 0; targets &= targets - 1) {
    const std::int64_t target = targets & -targets;
    hwy::SetSupportedTargetsForTest(target);
    ASSERT_STREQ(instruction_set(), hwy::TargetName(target));
    EXPECT_TRUE(rc::check(hwy::TargetName(target), [&] {
      const auto seed =
          *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
      for (int round = 0; round < rounds; ++round) {
        RandomCase random(seed + target + std::uint64_t{1000003} * round);
        property(random);
      }
    }));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace rankwise::align
