#pragma once

#include <stdexcept>
#include <stop_token>

namespace hopscope {

/// An option or a combination of settings that cannot be used. The message is one sentence for the user.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An input or output failed. The message names the file and the cause.
struct FileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A back end cannot run or has failed. The same work can still be done on the CPU.
struct BackendError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("The work was cancelled.") {}
};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace hopscope
