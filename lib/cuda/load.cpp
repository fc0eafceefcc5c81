#include "cuda/load.hpp"

#include <dlfcn.h>

#include "job/memory.hpp"
#include "rankwise/error.hpp"

namespace rankwise::cuda {

std::unique_ptr<Gpu> load_gpu(const Communicator& comm, Job& job) {
  const PlaceOnNode place = place_on_node(comm);
  return agree(comm, [&] {
    void* module = dlopen("librankwise_cuda.so", RTLD_NOW);
    void* entry = module == nullptr ? nullptr : dlsym(module, "rankwise_open_gpu");
    if (entry == nullptr) {
      throw failure(std::string("cannot load the GPU module (") + dlerror() +
                    "); build with nvcc on the PATH, or give --device cpu");
    }
    std::unique_ptr<Gpu> gpu(reinterpret_cast<decltype(&rankwise_open_gpu)>(entry)(place.rank, place.ranks));
    job.record("gpu", gpu->name());
    return gpu;
  });
}

}  // namespace rankwise::cuda
