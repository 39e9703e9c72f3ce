#include "engine/timeline/frame_runs.hpp"

#include <algorithm>
#include <map>

#include "engine/render/layers.hpp"

namespace hopscope {
namespace {

/// Equally long pieces of a signal, one after another.
class Pieces final : public Recording {
 public:
  Pieces(Signal signal, std::vector<std::int64_t> starts, std::int64_t piece_samples, std::int64_t pitch_samples)
      : Recording(signal.rate_hz(), 1),
        signal_(std::move(signal)),
        starts_(std::move(starts)),
        piece_(piece_samples),
        pitch_(pitch_samples) {}

  std::int64_t length() const override { return std::ssize(starts_) * pitch_; }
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
      const std::int64_t shift = starts_[index] - index * pitch_;
      const Range source =
          Range{own.begin + shift, own.end + shift}.within({0, std::min(signal_.length, starts_[index] + piece_)});
      if (source.size() != own.size()) std::fill_n(out + (own.begin - range.begin), own.size(), Sample{0});
      if (!source.empty()) read_signal(source, out + (source.begin - shift - range.begin));
    }
  }

  Signal signal_;
  std::vector<std::int64_t> starts_;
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
  std::vector<float> pooled;
  for (const auto& [frames, members] : by_length) {
    const std::int64_t hop = frames == 1 ? analysis.size : analysis.nominal_hop();
    const std::int64_t piece_samples = (frames - 1) * hop + analysis.size;
    const std::int64_t pitch_frames = ceil_div(piece_samples, hop);
    std::vector<std::int64_t> starts;
    for (const std::size_t index : members) starts.push_back(runs[index].first_sample);

    Analysis uncentred = analysis;
    uncentred.centered = false;
    ColumnJob job =
        frame_job(Signal::of(std::make_shared<Pieces>(signal, std::move(starts), piece_samples, pitch_frames * hop)),
                  uncentred, hop, stop);
    job.grid = {
        .step = static_cast<double>(pitch_frames), .frames_per_column = frames, .frame_count = job.frames.count};

    pooled.resize(members.size() * bins);
    const auto buffer = backend.allocate(pooled.size(), Backend::Contents::undefined);
    backend.analyse(job, {0, std::ssize(members)}, *buffer, 0, stop);
    buffer->read(0, pooled);
    for (std::size_t member = 0; member < members.size(); ++member)
      std::copy_n(&pooled[member * bins], bins, &columns[members[member] * bins]);
  }
  return columns;
}

}  // namespace hopscope
