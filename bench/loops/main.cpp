// The compiled peers of the scan applications. Each prints its result, and the seconds that computing it
// took.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <fstream>
#include <map>
#include <random>

#include "exact/flint.hpp"
// After FLINT's main header:
#include <flint/nmod_poly.h>

namespace {

using Arguments = std::vector<std::string>;

/// A file of nothing but values.
template <class T>
std::vector<T> load(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<T> values(file.tellg() / sizeof(T));
  file.seekg(0).read(reinterpret_cast<char*>(values.data()),
                     static_cast<std::streamsize>(values.size() * sizeof(T)));
  return values;
}

template <class Work>
void report(Work work) {
  const auto start = std::chrono::steady_clock::now();
  const auto result = work();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print("{} {}\n", result, elapsed.count());
}

void horner(const Arguments& arguments) {
  const auto coefficients = load<double>(arguments.at(0));
  const double x = std::stod(arguments.at(1));
  report([&] {
    double value = 0;
    for (std::size_t k = coefficients.size(); k-- > 0;) value = value * x + coefficients[k];
    return value;
  });
}

/// By Horner's rule, or by fast multipoint evaluation.
void flint(const Arguments& arguments) {
  const auto coefficients = load<ulong>(arguments.at(0));
  const auto points = load<ulong>(arguments.at(1));
  std::vector<ulong> values(points.size());
  nmod_t modulus;
  nmod_init(&modulus, std::stoull(arguments.at(2)));
  report([&] {
    const auto evaluate =
        arguments.at(3) == "horner" ? _nmod_poly_evaluate_nmod_vec_iter : _nmod_poly_evaluate_nmod_vec_fast;
    evaluate(values.data(), coefficients.data(), std::ssize(coefficients), points.data(), std::ssize(points),
             modulus);
    return values.back();
  });
}

void fibonacci(const Arguments& arguments) {
  rankwise::FlintObject<__mpz_struct, mpz_init, mpz_clear> term;
  report([&] {
    mpz_fib_ui(term, std::stoul(arguments.at(0)));
    return mpz_fdiv_ui(term, 1'000'000'000);
  });
}

/// Fills one buffer again and again, as a program that streams its numbers would.
template <class Next>
void report_uniform(const Arguments& arguments, Next next) {
  std::vector<double> values(10'000);
  const std::size_t count = std::stoul(arguments.at(0));
  report([&] {
    for (std::size_t done = 0; done < count; done += values.size()) {
      for (double& value : values) value = next();
      asm volatile("" : : "r"(values.data()) : "memory");
    }
    return values.back();
  });
}

void minstd(const Arguments& arguments) {
  report_uniform(arguments, [engine = std::minstd_rand(1)]() mutable {
    return static_cast<double>(engine()) / std::minstd_rand::modulus;
  });
}

void mrg32k3a(const Arguments& arguments) {
  constexpr std::int64_t first_modulus = 4294967087;
  constexpr std::int64_t second_modulus = 4294944443;
  std::array<std::int64_t, 3> first{1, 1, 1};
  std::array<std::int64_t, 3> second{1, 1, 1};
  report_uniform(arguments, [=]() mutable {
    first = {first[1], first[2], (1403580 * first[1] + 810728 * (first_modulus - first[0])) % first_modulus};
    second = {second[1], second[2],
              (527612 * second[2] + 1370589 * (second_modulus - second[0])) % second_modulus};
    const std::int64_t difference = first[2] - second[2];
    return static_cast<double>(difference + (difference <= 0 ? first_modulus : 0)) *
           (1.0 / (first_modulus + 1));
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const Arguments&)> peers{{"horner", horner},
                                                                {"flint", flint},
                                                                {"fibonacci", fibonacci},
                                                                {"minstd", minstd},
                                                                {"mrg32k3a", mrg32k3a}};
  const Arguments words(argv + 1, argv + argc);
  const auto peer = peers.at(words.at(0));
  peer({words.begin() + 1, words.end()});
} catch (const std::exception&) {
  std::fputs("bench-loops: run it through scripts/bench\n", stderr);
  return 2;
}
