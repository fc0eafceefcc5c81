#include "rankwise/session.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace rankwise {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

void set_default(const char* variable, const char* value) { setenv(variable, value, /*replace=*/0); }

bool all_ranks_on_one_host() {
  const char* world = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* local = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  return world != nullptr && local != nullptr && std::string_view(world) == local;
}

void choose_start_up_settings() {
  const bool alone = !started_by_launcher();
  if ((alone || all_ranks_on_one_host()) && !is_set("OMPI_MCA_mtl")) set_default("OMPI_MCA_pml", "ob1");
  if (!alone) return;
  set_default("OMPI_MCA_btl", "self");
  set_default("OMPI_MCA_ess_singleton_isolated", "1");  // no helper daemon
  // Lone processes would share one session folder, and in a pipeline one removes it as another starts.
  set_default("OMPI_MCA_orte_create_session_dirs", "0");
  set_default("HWLOC_PLUGINS_PATH", "");  // the plug-ins probe GPUs and displays
}

}  // namespace

bool started_by_launcher() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "ALPS_APP_PE"};
  return std::ranges::any_of(variables, is_set);
}

MpiSession::MpiSession() {
  choose_start_up_settings();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

MpiSession::~MpiSession() { MPI_Finalize(); }

}  // namespace rankwise
