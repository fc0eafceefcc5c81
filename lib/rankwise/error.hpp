// Errors that all ranks agree on, so that none is left waiting for a rank that has given up.
#pragma once

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "rankwise/communicator.hpp"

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

/// Runs `work` on this rank alone, and returns what it threw. Anything but an `Error` becomes a failure.
template <class Work>
std::optional<Error> capture_error(Work&& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return failure("out of memory; use more nodes, or fewer ranks on each");
  } catch (const std::exception& error) {
    return failure(std::string("internal error: ") + error.what());
  }
}

/// Collective. If any rank has an error, every rank throws that of the lowest such rank. Where ranks hold the
/// input in order, that is the first fault in the input, whatever the rank count.
void throw_if_any(const Communicator& comm, const std::optional<Error>& error);

/// Collective. Runs `work`, which must make no collective call, and returns its result. If it throws on any
/// rank, all ranks throw as in `throw_if_any`.
template <class Work>
auto agree(const Communicator& comm, Work&& work) {
  using Result = std::invoke_result_t<Work>;
  if constexpr (std::is_void_v<Result>) {
    throw_if_any(comm, capture_error(work));
  } else {
    std::optional<Result> result;
    throw_if_any(comm, capture_error([&] { result.emplace(work()); }));
    return std::move(*result);
  }
}

}  // namespace rankwise
