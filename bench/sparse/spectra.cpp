#include <Spectra/SymEigsSolver.h>

#include <Eigen/CholmodSupport>
#include <Eigen/SparseCholesky>
#include <functional>

#include "peers.hpp"

namespace bench {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

/// Any operator, so that Spectra is compiled once.
struct Operator {
  using Scalar = double;

  Eigen::Index rows() const { return order; }
  Eigen::Index cols() const { return order; }
  void perform_op(const double* x, double* y) const {
    apply(Eigen::Map<const Eigen::VectorXd>(x, order), Eigen::Map<Eigen::VectorXd>(y, order));
  }

  Eigen::Index order;
  std::function<void(Eigen::Map<const Eigen::VectorXd>, Eigen::Map<Eigen::VectorXd>)> apply;
};

std::vector<double> iterate(Operator op, const Task& task, Spectra::SortRule rule) {
  Spectra::SymEigsSolver<Operator> solver(op, task.count, std::min<Eigen::Index>(task.basis, op.order));
  solver.init();
  solver.compute(rule, 1000, task.tolerance);
  const Eigen::MatrixXd vectors = solver.eigenvectors();
  return {vectors.data(), vectors.data() + vectors.size()};
}

template <class Factor>
std::vector<double> invert(const Sparse& matrix, const Task& task) {
  Sparse identity(matrix.rows(), matrix.rows());
  identity.setIdentity();
  const Factor factor(matrix - task.shift * identity);
  if (factor.info() != Eigen::Success) return {};
  return iterate({matrix.rows(), [&](const auto& x, auto y) { y = factor.solve(x); }}, task,
                 Spectra::SortRule::LargestMagn);
}

}  // namespace

std::vector<double> by_spectra(const Matrix& matrix, const Task& task, const std::string& factoriser) {
  const Sparse a =
      Eigen::Map<const Sparse>(matrix.order(), matrix.order(), std::ssize(matrix.values),
                               matrix.starts.data(), matrix.indices.data(), matrix.values.data());
  if (factoriser == "cholmod") return invert<Eigen::CholmodSupernodalLLT<Sparse>>(a, task);
  if (factoriser == "ldlt") return invert<Eigen::SimplicialLDLT<Sparse>>(a, task);
  return iterate({a.rows(), [&](const auto& x, auto y) { y.noalias() = a.transpose() * x; }}, task,
                 Spectra::SortRule::SmallestAlge);
}

}  // namespace bench
