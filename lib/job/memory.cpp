#include "job/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

/// PBS and Slurm limit a job through a control group of version 1 or 2, which the process may be anywhere
/// below.
double shared_memory() {
  double least = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    for (std::filesystem::path group = line.substr(line.find('/'));; group = group.parent_path()) {
      std::ifstream file(is_unified ? "/sys/fs/cgroup" + group.string() + "/memory.max"
                                    : "/sys/fs/cgroup/memory" + group.string() + "/memory.limit_in_bytes");
      if (double limit = 0; file >> limit) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

PlaceOnNode place_on_node(const Communicator& comm) {
  PlaceOnNode place;
  if (comm.size() == 1) return place;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &place.rank);
  MPI_Comm_size(node, &place.ranks);
  MPI_Comm_free(&node);
  return place;
}

Memory find_memory(const Communicator& comm) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const auto own = static_cast<double>(limit.rlim_cur);
  static const double shared = shared_memory();
  barrier(comm);
  return {std::ranges::min(all_gather(comm, std::min(own, shared))),
          std::ranges::min(all_gather(comm, std::min(own, shared / place_on_node(comm).ranks)))};
}

}  // namespace rankwise
