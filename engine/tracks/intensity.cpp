#include <algorithm>

#include "engine/cpu/vector_ops.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {

/// The weighted mean square about the weighted mean. The window is long and steep enough to leave no ripple from a
/// voice's periods.
TrackBlock track_intensity(const TrackRequest& request, FrameRange frames, const std::stop_token& stop) {
  constexpr double window_s = 0.064;
  constexpr double kaiser_beta = 20.24;
  const int size = std::max(3, static_cast<int>(window_s * request.signal.rate_hz()) | 1);
  Window shape = Window::of(WindowType::kaiser);
  shape.parameter = kaiser_beta;
  shape.symmetric = true;
  const std::vector<double> exact = make_window(shape, size);
  const std::vector<float> weights(exact.begin(), exact.end());
  const float total = cpu::sum_of(weights);

  const SharedGaps gaps = request.signal.recording->gaps();
  WindowReader reader(request.signal);
  TrackBlock block(frames, 1);
  std::vector<float> squares(size);
  for (auto frame = frames.begin; frame < frames.end; ++frame) {
    throw_if_stopped(stop);
    const auto window = request.window_of(frame, size, *gaps);
    if (!window) continue;
    const std::span<const float> samples = reader.read(*window);
    const float mean = cpu::dot(samples.data(), weights.data(), size) / total;
    std::ranges::transform(samples, squares.begin(),
                           [mean](float sample) { return (sample - mean) * (sample - mean); });
    *block.at(frame) = power_to_db(cpu::dot(squares.data(), weights.data(), size) / total);
  }
  return block;
}

}  // namespace hopscope
