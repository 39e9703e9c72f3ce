#include <algorithm>

#include "engine/dsp/rows.hpp"
#include "engine/measure/sound_figures.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {

/// Frames are padded to twice their length, after which a parabola finds a tone's top.
TrackBlock track_peak(const TrackRequest& request, FrameRange frames, const FrameReader& reader) {
  Analysis analysis = request.analysis;
  analysis.padded_size = 2 * analysis.size;
  const TrackSettings& settings = request.settings;
  const FrequencyAxis axis = request.signal.frequencies();
  BinRange bins = axis.bins_between(settings.peak_low_hz, axis.clamp(settings.peak_high_hz), analysis.fft_size());
  if (bins.empty()) bins.end = bins.begin + 1;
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

    const std::vector<float> spectra = reader.pool_runs(request.signal, analysis, runs);
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const auto power = std::span(spectra).subspan(index * analysis.bins(), analysis.bins());
      const SpectrumTop top = strongest_top(power, bins);
      if (top.db <= floor_db) continue;
      block.at(numbers[index])[0] = static_cast<float>(
          std::clamp(axis.hz_of_bin(top.bin, analysis.fft_size()), settings.peak_low_hz, settings.peak_high_hz));
      block.at(numbers[index])[1] = block.levels_db[numbers[index] - frames.begin] = static_cast<float>(top.db);
    }
  }
  return block;
}

}  // namespace hopscope
