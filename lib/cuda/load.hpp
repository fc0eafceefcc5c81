#pragma once

#include "cuda/gpu.hpp"
#include "job/job.hpp"
#include "rankwise/communicator.hpp"

namespace rankwise::cuda {

/// Collective. Loads the module, so that no run without a GPU pays for it, and records the device's name.
/// Throws `failure` if any rank has no GPU.
std::unique_ptr<Gpu> load_gpu(const Communicator& comm, Job& job);

}  // namespace rankwise::cuda
