#include "cuda/module/batch_solver.hpp"
#include "cuda/module/streamed_qr.hpp"

namespace rankwise::cuda {
namespace {

class CudaGpu final : public Gpu {
 public:
  CudaGpu(int rank_on_node, int ranks_on_node) {
    int devices = 0;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    if (status != cudaSuccess) {
      throw failure(std::string("no GPU can be used (") + cudaGetErrorString(status) +
                    "); run on a node with an NVIDIA GPU and its driver, or give --device cpu");
    }
    const int device = rank_on_node % devices;
    check(cudaSetDevice(device));
    check(cudaGetDeviceProperties(&properties_, device));
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    const std::int64_t sharers = block_range(ranks_on_node, devices, device).size();
    most_bytes_ = 0.75 * static_cast<double>(free) / static_cast<double>(sharers);
  }

  std::string name() const override { return properties_.name; }

  std::unique_ptr<dense::RowQr> row_qr(std::int64_t columns, bool keeps_q) const override {
    return std::make_unique<StreamedQr>(columns, keeps_q, block_rows_for(columns));
  }

  bool has_room_for(const sparse::QrPlan& plan) const override {
    return static_cast<double>(numbers_per_system(sparse::QrLevels(plan).lengths) * sizeof(double)) <
           most_bytes_;
  }

  std::unique_ptr<SystemSolver> system_solver(const sparse::QrPlan& plan, bool is_complex) const override {
    return std::make_unique<BatchSolver>(plan, is_complex, most_bytes_);
  }

 private:
  cudaDeviceProp properties_{};
  double most_bytes_ = 0;
};

}  // namespace

Gpu* rankwise_open_gpu(int rank_on_node, int ranks_on_node) {
  return new CudaGpu(rank_on_node, ranks_on_node);
}

}  // namespace rankwise::cuda
