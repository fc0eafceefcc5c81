// usage: bench-sparse FOLDER spqr
//        bench-sparse FOLDER spectra|slepc FACTORISER COUNT SHIFT TOLERANCE BASIS
// Reads raw arrays from the folder, writes the peer's vectors there as "result", and prints its seconds.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "peers.hpp"

namespace {

template <class T>
std::vector<T> read_array(const std::filesystem::path& path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path).read(reinterpret_cast<char*>(values.data()), std::ssize(values) * sizeof(T));
  return values;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace bench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::filesystem::path folder = words.at(0);
  const std::string& peer = words.at(1);
  const Matrix matrix{read_array<int>(folder / "starts"), read_array<int>(folder / "indices"),
                      read_array<double>(folder / "values")};
  if (peer == "slepc") start_slepc();

  const auto start = std::chrono::steady_clock::now();
  const std::vector<double> result =
      peer == "spqr"
          ? by_spqr(matrix, read_array<double>(folder / "shifts"), read_array<double>(folder / "side"))
          : (peer == "slepc" ? by_slepc : by_spectra)(matrix,
                                                      {std::stoi(words.at(3)), std::stod(words.at(4)),
                                                       std::stod(words.at(5)), std::stoi(words.at(6))},
                                                      words.at(2));
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
  std::ofstream(folder / "result")
      .write(reinterpret_cast<const char*>(result.data()),
             static_cast<std::streamsize>(result.size() * sizeof(double)));
  if (peer == "slepc") end_slepc();
}
