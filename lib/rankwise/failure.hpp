// What is thrown, for code that knows no MPI.
#pragma once

#include <stdexcept>
#include <string>

namespace rankwise {

enum class ExitCode {
  success = 0,
  failure = 1,    ///< cannot write, out of memory
  bad_input = 2,  ///< bad usage or input, a missing file or a stated limit included
  unreached = 3,  ///< ran, but did not reach what was asked
  stopped = 75,   ///< stopped early with a checkpoint
};

/// An expected error. Its message is for the user: "FILE:LINE: what is wrong, and what to do".
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

inline Error bad_input(const std::string& message) { return {ExitCode::bad_input, message}; }
inline Error failure(const std::string& message) { return {ExitCode::failure, message}; }

}  // namespace rankwise
