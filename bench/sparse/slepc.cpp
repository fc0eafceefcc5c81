#include <slepceps.h>

#include "peers.hpp"

namespace bench {
namespace {

void invert(EPS solver, const Task& task, const std::string& factoriser) {
  ST transform = nullptr;
  KSP linear = nullptr;
  PC factor = nullptr;
  EPSSetTarget(solver, task.shift);
  EPSSetWhichEigenpairs(solver, EPS_TARGET_MAGNITUDE);
  EPSGetST(solver, &transform);
  STSetType(transform, STSINVERT);
  STGetKSP(transform, &linear);
  KSPSetType(linear, KSPPREONLY);
  KSPGetPC(linear, &factor);
  PCSetType(factor, PCCHOLESKY);
  PCFactorSetMatSolverType(factor, factoriser.c_str());
}

}  // namespace

void start_slepc() { SlepcInitializeNoArguments(); }
void end_slepc() { SlepcFinalize(); }

std::vector<double> by_slepc(const Matrix& matrix, const Task& task, const std::string& factoriser) {
  Matrix copy = matrix;
  Mat a = nullptr;
  MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, copy.order(), copy.order(), copy.starts.data(),
                            copy.indices.data(), copy.values.data(), &a);
  MatSetOption(a, MAT_SYMMETRIC, PETSC_TRUE);
  EPS solver = nullptr;
  EPSCreate(PETSC_COMM_SELF, &solver);
  EPSSetOperators(solver, a, nullptr);
  EPSSetProblemType(solver, EPS_HEP);
  EPSSetDimensions(solver, task.count, task.basis, PETSC_DEFAULT);
  EPSSetTolerances(solver, task.tolerance, 100'000);
  if (factoriser == "none") {
    EPSSetType(solver, EPSGD);
    EPSSetWhichEigenpairs(solver, EPS_SMALLEST_REAL);
  } else {
    invert(solver, task, factoriser);
  }
  PetscInt found = 0;
  if (EPSSolve(solver) == 0) EPSGetConverged(solver, &found);
  const std::size_t order = copy.order();
  std::vector<double> vectors(std::min(found, task.count) * order);
  for (int k = 0; k * order < vectors.size(); ++k) {
    Vec vector = nullptr;
    VecCreateSeqWithArray(PETSC_COMM_SELF, 1, copy.order(), &vectors[k * order], &vector);
    EPSGetEigenvector(solver, k, vector, nullptr);
    VecDestroy(&vector);
  }
  EPSDestroy(&solver);
  MatDestroy(&a);
  return vectors;
}

}  // namespace bench
