#include <algorithm>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/dsp/rows.hpp"
#include "engine/measure/sound_figures.hpp"
#include "engine/render/frame_runs.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {

/// Frames are padded to twice their length, after which a parabola finds a tone's top.
TrackBlock track_peak(const TrackRequest& request, Range frames, const std::stop_token& stop) {
  Analysis analysis = request.analysis;
  analysis.padded_size = 2 * analysis.size;
  const TrackSettings& settings = request.settings;
  const double rate_hz = request.signal.rate_hz();
  const double bin_hz = rate_hz / analysis.fft_size();
  Range bins =
      bins_between(settings.peak_low_hz, std::min(settings.peak_high_hz, rate_hz / 2), analysis.fft_size(), rate_hz);
  if (bins.empty()) bins.end = bins.begin + 1;

  const auto backend = make_cpu_backend();
  const SharedGaps gaps = request.signal.recording->gaps();
  const std::int64_t batch_frames = std::max(8, (1 << 19) / analysis.bins());
  TrackBlock block(frames, 2);
  for (auto first = frames.begin; first < frames.end; first += batch_frames) {
    std::vector<FrameRun> runs;
    std::vector<std::int64_t> numbers;
    for (auto frame = first; frame < std::min(frames.end, first + batch_frames); ++frame) {
      const auto window = request.window_of(frame, analysis.size, *gaps);
      if (!window) continue;
      runs.push_back({window->begin, 1});
      numbers.push_back(frame);
    }

    const std::vector<float> spectra = pool_runs(*backend, request.signal, analysis, runs, stop);
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const auto power = std::span(spectra).subspan(index * analysis.bins(), analysis.bins());
      const SpectrumTop top = strongest_top(power, bins);
      if (top.db <= floor_db) continue;
      block.at(numbers[index])[0] =
          static_cast<float>(std::clamp(top.bin * bin_hz, settings.peak_low_hz, settings.peak_high_hz));
      block.at(numbers[index])[1] = block.levels_db[numbers[index] - frames.begin] = static_cast<float>(top.db);
    }
  }
  return block;
}

}  // namespace hopscope
