// usage: cuda-check                  checks the module, and then times it beside cuSOLVER
//        cuda-check check|dense      only checks it, or only times the tall QR
//        cuda-check sparse [FOLDER]  only times the batched QR
// Without a GPU it exits 77.
#include <cstdio>

#include "cuda/check/checks.hpp"

int main(int argc, char** argv) try {
  using namespace rankwise::cuda;
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  const std::string part = argc > 1 ? argv[1] : "";
  if (!part.empty() && part != "check" && part != "dense" && part != "sparse")
    throw rankwise::bad_input("give check, dense, sparse or nothing");
  const std::unique_ptr<Gpu> gpu(rankwise_open_gpu(0, 1));
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  std::puts(gpu->name().c_str());
  if (part.empty() || part == "check") {
    check_dense();
    check_sparse();
  }
  if (part.empty() || part == "dense") race_dense(*gpu);
  if (part.empty() || part == "sparse") race_sparse(argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "cuda-check: %s\n", error.what());
  return 1;
}
