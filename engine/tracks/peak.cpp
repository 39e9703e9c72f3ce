#include <algorithm>

#include "engine/dsp/rows.hpp"
#include "engine/measure/sound_figures.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/frame_reader.hpp"
#include "engine/tracks/track.hpp"

namespace hopscope {

namespace {

/// Frames are padded to twice their length, after which a parabola finds a tone's top.
void add_peaks(const TrackRequest& request, const Signal& tuning, const FrameReader& reader, TrackBlock& block) {
  Analysis analysis = request.analysis;
  analysis.padded_size = 2 * analysis.size;
  const FrequencyAxis axis = tuning.frequencies();
  const double low_hz = axis.clamp(request.settings.peak_low_hz);
  const double high_hz = axis.clamp(request.settings.peak_high_hz);
  const BinRange bins = axis.bins_for(low_hz, high_hz, analysis.fft_size());
  const std::size_t all_bins = analysis.bins(axis);
  const SharedGaps gaps = tuning.recording->gaps();
  const FrameRange frames = block.frames;
  const std::int64_t batch_frames = std::max(8, (1 << 19) / analysis.bins(axis));
  for (auto first = frames.begin; first < frames.end; first += batch_frames) {
    std::vector<FrameRun> runs;
    std::vector<std::int64_t> numbers;
    for (auto frame = first; frame < std::min(frames.end, first + batch_frames); ++frame) {
      const auto window = request.window_of(frame, analysis.size, *gaps);
      if (!window) continue;
      runs.push_back({window->begin, 1});
      numbers.push_back(frame);
    }

    const std::vector<float> spectra = reader.pool_runs(tuning, analysis, runs);
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const SpectrumTop top = strongest_top(std::span(spectra).subspan(index * all_bins, all_bins), bins);
      if (top.db <= floor_db) continue;
      block.at(numbers[index])[0] = std::clamp(axis.hz_of_bin(top.bin, analysis.fft_size()), low_hz, high_hz);
      block.at(numbers[index])[1] = block.levels_db[numbers[index] - frames.begin] = static_cast<float>(top.db);
    }
  }
}

}  // namespace

TrackBlock track_peak(const TrackRequest& request, FrameRange frames, const FrameReader& reader) {
  TrackBlock block(frames, 2);
  const Box box{request.time_of(frames.begin), request.time_of(frames.end), request.settings.peak_low_hz,
                request.settings.peak_high_hz};
  for (const Signal& tuning : tunings_in(request.signal, box)) add_peaks(request, tuning, reader, block);
  return block;
}

}  // namespace hopscope
