// Errors that all ranks agree on, so that none is left waiting for a rank that has given up.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <type_traits>

#include "rankwise/communicator.hpp"
#include "rankwise/failure.hpp"

namespace rankwise {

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
