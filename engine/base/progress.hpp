#pragma once

#include <algorithm>
#include <functional>
#include <optional>

namespace hopscope {

/// Told the fraction of some work that is done, from 0 to 1, on the thread that asked for the work.
/// A default one ignores it.
class Progress {
 public:
  Progress() = default;
  explicit Progress(std::function<void(double fraction)> listener) : listener_(std::move(listener)) {}

  void report(double fraction) const {
    if (listener_) listener_(fraction);
  }

  /// For a step that takes the whole from one fraction to another. It must not outlive this object.
  Progress between(double from, double to) const {
    return Progress([this, from, to](double fraction) { report(from + fraction * (to - from)); });
  }

  /// Likewise, for one of `count` equal steps, counted from 0.
  Progress step(std::size_t index, std::size_t count) const {
    const auto steps = static_cast<double>(count);
    return between(static_cast<double>(index) / steps, static_cast<double>(index + 1) / steps);
  }

 private:
  std::function<void(double)> listener_;
};

/// In whole seconds, if the pace stays as it has been. Nothing for work that has only begun.
inline std::optional<int> seconds_left(double fraction, double elapsed_ms) {
  constexpr double least_ms = 2000;
  if (fraction <= 1e-6 || elapsed_ms < least_ms) return std::nullopt;
  return static_cast<int>(std::min(1e8, elapsed_ms / 1000 * (1 - fraction) / fraction + 1));
}

}  // namespace hopscope
