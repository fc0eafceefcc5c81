// The peers of rw-jd and rw-batchqr, on a symmetric matrix in memory.
#pragma once

#include <string>
#include <vector>

namespace bench {

/// Both triangles, so that rows are also columns.
struct Matrix {
  std::vector<int> starts;
  std::vector<int> indices;
  std::vector<double> values;

  int order() const { return static_cast<int>(starts.size()) - 1; }
};

struct Task {
  int count;
  double shift;
  double tolerance;
  int basis;
};

/// Eigenvectors, one after another. `factoriser` is cholmod, ldlt or none.
std::vector<double> by_spectra(const Matrix& matrix, const Task& task, const std::string& factoriser);

/// `factoriser` is cholmod, mumps or none, which stands for generalised Davidson.
std::vector<double> by_slepc(const Matrix& matrix, const Task& task, const std::string& factoriser);
void start_slepc();
void end_slepc();

/// The solution of (matrix - shift I) x = side for each shift, from one analysis.
std::vector<double> by_spqr(const Matrix& matrix, const std::vector<double>& shifts,
                            std::vector<double> side);

}  // namespace bench
