#include <Eigen/QR>

#include "peers.hpp"

namespace rankwise::dense::bench {

double eigen(const Task& task) {
  Eigen::Map<Eigen::MatrixXd> a(task.a.values.data(), task.a.rows, task.a.columns);
  const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> qr(a);
  const double last = std::abs(a(a.cols() - 1, a.cols() - 1));
  if (task.forms_q) a = (qr.householderQ() * Eigen::MatrixXd::Identity(a.rows(), a.cols())).eval();
  return last;
}

}  // namespace rankwise::dense::bench
