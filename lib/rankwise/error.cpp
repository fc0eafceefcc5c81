#include "rankwise/error.hpp"

#include "rankwise/collectives.hpp"

namespace rankwise {

void throw_if_any(const Communicator& comm, const std::optional<Error>& error) {
  barrier(comm);
  int first_failed = error ? comm.rank() : comm.size();
  MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, comm.handle());
  if (first_failed == comm.size()) return;

  ExitCode code = error ? error->code() : ExitCode::success;
  std::string message = error ? error->what() : "";
  broadcast(comm, code, first_failed);
  broadcast(comm, message, first_failed);
  throw Error(code, message);
}

}  // namespace rankwise
