#pragma once

namespace rankwise {

/// Starts MPI and finalises it. Only the thread that made the session may call MPI.
///
/// A process alone, or a job on a single host, skips Open MPI's search for fast networks, which takes a
/// third of a second. Jobs that span hosts, and settings in the environment, are left as they are.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
};

/// Whether mpirun, srun or the like started this process.
bool started_by_launcher();

}  // namespace rankwise
