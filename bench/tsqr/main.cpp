// bench-tsqr ROWS COLUMNS r|q METHOD...
// Factors a matrix in memory by each method, and prints its name, its seconds and R's last diagonal entry. A
// method may have block sizes, as in dlatsqr:2048:8.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <chrono>
#include <map>
#include <random>
#include <sstream>

#include "dense/tsqr.hpp"
#include "peers.hpp"
#include "rankwise/collectives.hpp"
#include "rankwise/session.hpp"

using namespace rankwise;
using namespace rankwise::dense;
using namespace rankwise::dense::bench;

namespace {

/// Unlike the peers', this time includes copying the matrix and, for Q, getting the memory for it.
double ours(const Task& task) {
  const Communicator comm;
  Tsqr tsqr(comm, task.a.columns, task.forms_q);
  tsqr.own().add_rows(task.a.view(), task.a.rows);
  const Matrix r = tsqr.finish();
  if (task.forms_q) tsqr.form_q(Matrix::identity(r.rows));
  return r.values.back();
}

double ours_on_avx2(const Task& task) {
  hwy::DisableTargets(HWY_AVX2 - 1);  // better targets have lower bits
  const double last = ours(task);
  hwy::DisableTargets(0);
  return last;
}

void time_method(const Communicator& comm, const Matrix& original, bool forms_q, std::string method) {
  const std::map<std::string, double (*)(const Task&)> methods{
      {"ours", ours},     {"avx2", ours_on_avx2}, {"dgeqrf", dgeqrf},
      {"dgeqrt", dgeqrt}, {"dgeqr", dgeqr},       {"dlatsqr", dlatsqr},
      {"Eigen", eigen},   {"pdgeqrf", pdgeqrf},   {"dgemm", dgemm}};
  std::ranges::replace(method, ':', ' ');
  std::string name;
  Matrix a;
  Task task{a, forms_q, 0, 0};
  std::istringstream(method) >> name >> task.block_rows >> task.block_columns;
  std::vector<double> times;
  double last = 0;
  for (double total = 0; times.size() < 7 && total < (times.size() < 3 ? 6 : 1); total += times.back()) {
    a = original;
    barrier(comm);
    const auto start = std::chrono::steady_clock::now();
    last = methods.at(name)(task);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    times.push_back(all_reduce(comm, elapsed.count(), Max<double>{}));
  }
  std::ranges::sort(times);
  if (comm.is_root()) fmt::print("{} {} {}\n", name, times[(times.size() - 1) / 2], last);
}

}  // namespace

int main(int argc, char** argv) {
  const MpiSession session;
  const Communicator comm;
  const std::optional<Error> error = capture_error([&] {
    const std::vector<std::string> words(argv + 1, argv + argc);
    Matrix a(std::stoll(words.at(0)) / comm.size(), std::stoll(words.at(1)));
    std::minstd_rand random(comm.rank() + 1);
    for (double& value : a.values) value = static_cast<double>(random()) * 0x1p-30 - 1;
    const bool forms_q = words.at(2) == "q";
    Matrix tiny(1, 1);
    dgeqrf({tiny, false, 0, 0});  // which gets the peers' work arrays
    for (const std::string& method : std::span(words).subspan(3)) time_method(comm, a, forms_q, method);
  });
  if (error) std::fputs("bench-tsqr: run it through scripts/bench\n", stderr);
  return error ? 2 : 0;
}
