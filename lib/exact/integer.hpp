#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "exact/flint.hpp"

namespace rankwise {

/// An integer of any size. One below 2^62 needs no allocation.
class Integer {
 public:
  Integer() = default;
  Integer(std::int64_t value) { fmpz_set_si(&value_, value); }
  explicit Integer(const fmpz* value) { fmpz_set(&value_, value); }
  Integer(const Integer& other) : Integer(other.get()) {}
  Integer(Integer&& other) noexcept : value_(std::exchange(other.value_, 0)) {}
  Integer& operator=(Integer other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Integer() { fmpz_clear(&value_); }

  fmpz* get() { return &value_; }
  const fmpz* get() const { return &value_; }

  std::int64_t bits() const { return static_cast<std::int64_t>(fmpz_bits(&value_)); }
  /// Of its magnitude, and 0 for 0.
  double log2() const;
  std::string text() const;

  bool operator==(const Integer& other) const { return fmpz_equal(get(), other.get()) != 0; }
  friend Integer operator+(const Integer& a, const Integer& b) {
    return result_of(fmpz_add, a.get(), b.get());
  }
  friend Integer operator-(const Integer& a, const Integer& b) {
    return result_of(fmpz_sub, a.get(), b.get());
  }
  friend Integer operator*(const Integer& a, const Integer& b) {
    return result_of(fmpz_mul, a.get(), b.get());
  }
  /// Rounds down.
  Integer half() const { return result_of(fmpz_fdiv_q_2exp, get(), 1); }
  Integer power(std::uint64_t exponent) const;

  /// The words of the magnitude, and then 1 if it is negative or else 0.
  std::vector<ulong> flatten() const;
  void restore(const std::vector<ulong>& words);

 private:
  template <class Function, class... Arguments>
  static Integer result_of(Function function, Arguments... arguments) {
    Integer result;
    function(result.get(), arguments...);
    return result;
  }

  fmpz value_ = 0;
};

/// Throws `bad_input` if this process could not compute and print a number of so many bits, with that many
/// `copies` of it in use at once.
void refuse_unless_it_fits(double bits, const std::string& what, std::size_t copies = 1);

}  // namespace rankwise
