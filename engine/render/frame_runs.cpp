#include "engine/render/frame_runs.hpp"

#include <algorithm>
#include <map>

#include "engine/render/layers.hpp"

namespace hopscope {
namespace {

/// Equally long pieces of a signal, one after another.
class Pieces final : public Recording {
 public:
  Pieces(Signal signal, std::vector<FrameRun> runs, std::int64_t piece_samples, std::int64_t pitch_samples)
      : Recording(signal.rate_hz(), 1),
        signal_(std::move(signal)),
        runs_(std::move(runs)),
        piece_(piece_samples),
        pitch_(pitch_samples) {}

  std::int64_t length() const override { return std::ssize(runs_) * pitch_; }
  bool is_read_once() const override { return true; }
  bool is_int16() const override { return signal_.is_int16(); }

  void read(Range range, float* out) const override {
    read_pieces(range, out, [this](Range part, float* to) { signal_.read(part, to); });
  }
  void read_int16(Range range, std::int16_t* out) const override {
    read_pieces(range, out, [this](Range part, std::int16_t* to) { signal_.read_int16(part, to); });
  }

 private:
  template <class Sample, class Read>
  void read_pieces(Range range, Sample* out, Read read_signal) const {
    for (auto index = range.begin / pitch_; index * pitch_ < range.end; ++index) {
      const Range own = range.within({index * pitch_, (index + 1) * pitch_});
      const FrameRun& run = runs_[index];
      const std::int64_t shift = run.first_sample - index * pitch_;
      const Range source = Range{own.begin + shift, own.end + shift}
                               .within({0, std::min(signal_.length, run.first_sample + piece_)})
                               .within(run.heard);
      if (source.size() != own.size()) std::fill_n(out + (own.begin - range.begin), own.size(), Sample{0});
      if (!source.empty()) read_signal(source, out + (source.begin - shift - range.begin));
    }
  }

  Signal signal_;
  std::vector<FrameRun> runs_;
  std::int64_t piece_;
  std::int64_t pitch_;
};

}  // namespace

std::vector<float> pool_runs(Backend& backend, const Signal& signal, const Analysis& analysis,
                             const std::vector<FrameRun>& runs, const std::stop_token& stop) {
  std::map<std::int64_t, std::vector<std::size_t>> by_length;
  for (std::size_t index = 0; index < runs.size(); ++index) by_length[runs[index].frames].push_back(index);

  const std::size_t bins = analysis.bins();
  std::vector<float> columns(runs.size() * bins);
  for (const auto& [frames, members] : by_length) {
    const std::int64_t hop = frames == 1 ? analysis.size : analysis.nominal_hop();
    const std::int64_t piece_samples = (frames - 1) * hop + analysis.size;
    const std::int64_t pitch_frames = ceil_div(piece_samples, hop);
    std::vector<FrameRun> alike;
    alike.reserve(members.size());
    for (const std::size_t index : members) alike.push_back(runs[index]);

    Analysis uncentred = analysis;
    uncentred.centered = false;
    ColumnJob job =
        frame_job(Signal::of(std::make_shared<Pieces>(signal, std::move(alike), piece_samples, pitch_frames * hop)),
                  uncentred, hop, stop);
    job.grid = {
        .step = static_cast<double>(pitch_frames), .frames_per_column = frames, .frame_count = job.frames.count};

    const auto buffer = backend.allocate(members.size() * bins, Backend::Contents::undefined);
    backend.analyse(job, {0, std::ssize(members)}, *buffer, 0, stop);
    // Neighbours are fetched together, since each fetch from a GPU is a wait.
    for (std::size_t first = 0, end = 0; first < members.size(); first = end) {
      while (end < members.size() && members[end] - members[first] == end - first) ++end;
      buffer->read(first * bins, std::span(columns).subspan(members[first] * bins, (end - first) * bins));
    }
  }
  return columns;
}

}  // namespace hopscope
