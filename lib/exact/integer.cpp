#include "exact/integer.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "rankwise/error.hpp"

namespace rankwise {

namespace {

void* checked(void* memory, std::size_t bytes) {
  if (memory == nullptr && bytes > 0) throw std::bad_alloc();
  return memory;
}

void* allocate(std::size_t bytes) { return checked(std::malloc(bytes), bytes); }
void* reallocate(void* memory, std::size_t bytes) { return checked(std::realloc(memory, bytes), bytes); }

// GMP and FLINT would abort. Their work is then abandoned, as the run ends with the error.
[[maybe_unused]] const bool out_of_memory_throws = [] {
  mp_set_memory_functions(
      allocate, [](void* memory, std::size_t, std::size_t bytes) { return reallocate(memory, bytes); },
      nullptr);
  __flint_set_memory_functions(
      allocate,
      [](std::size_t count, std::size_t size) { return checked(std::calloc(count, size), count * size); },
      reallocate, std::free);
  return true;
}();

}  // namespace

double Integer::log2() const {
  slong exponent = 0;
  const double mantissa = fmpz_get_d_2exp(&exponent, get());
  return mantissa == 0 ? 0 : std::log2(std::abs(mantissa)) + static_cast<double>(exponent);
}

std::string Integer::text() const {
  std::string digits(fmpz_sizeinbase(get(), 10) + 2, '\0');
  digits.resize(std::strlen(fmpz_get_str(digits.data(), 10, get())));
  return digits;
}

Integer Integer::power(std::uint64_t exponent) const {
  const bool keeps_its_size = bits() <= 1 && exponent > 0;
  return result_of(fmpz_pow_ui, get(), keeps_its_size ? 2 - exponent % 2 : exponent);
}

std::vector<ulong> Integer::flatten() const {
  std::vector<ulong> words(std::max<slong>(fmpz_size(get()), 1));
  fmpz_get_ui_array(words.data(), std::ssize(words), result_of(fmpz_abs, get()).get());
  words.push_back(fmpz_sgn(get()) < 0 ? 1 : 0);
  return words;
}

void Integer::restore(const std::vector<ulong>& words) {
  fmpz_set_ui_array(get(), words.data(), std::ssize(words) - 1);
  if (words.back() != 0) fmpz_neg(get(), get());
}

void refuse_unless_it_fits(double bits, const std::string& what, std::size_t copies) {
  constexpr double bytes_for_each_bit = 2;  // for the products, and the digits on their way out
  constexpr double most_bits = 0x1p36;      // GMP counts words in an int
  rlimit address_space = {};
  getrlimit(RLIMIT_AS, &address_space);
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double memory = std::min(installed, static_cast<double>(address_space.rlim_cur));
  if (bits * static_cast<double>(copies) <= std::min(most_bits, memory / bytes_for_each_bit)) return;
  throw bad_input(fmt::format(
      "{} would have about {:.2g} digits ({:.2g} bytes), too many for memory; use --mod or --float", what,
      bits * std::log10(2.0), bits / 8));
}

}  // namespace rankwise
