#include "engine/cross/loud_places.hpp"

#include "engine/cpu/vector_ops.hpp"
#include "engine/scan/scan.hpp"

namespace hopscope {
namespace {

struct LoudnessPart {
  SampleRange samples;
  SampleRange stretch;
  std::size_t share = 0;
};

struct LoudMoment {
  float energy = -1;
  SampleRange excerpt;
};

class LoudnessReducer final : public Reducer<LoudnessPart, LoudMoment> {
 public:
  LoudnessReducer(const Signal& signal, SampleRange samples, std::int64_t most_excerpts, std::int64_t excerpt_samples)
      : signal_(signal),
        samples_(samples),
        excerpt_samples_(excerpt_samples),
        stretches_(signal.recording->gaps()->stretches(samples, signal.length)),
        share_samples_(
            std::max(excerpt_samples, ceil_div(signal.recording->gaps()->recorded_in(samples), most_excerpts))),
        next_sample_(samples.begin) {}

  ScanPlan plan(const Backend& /*backend*/) const override { return {signal_, samples_, {.per_sample = 1}, 2}; }

  std::optional<LoudnessPart> next_part(const PartAdvice& /*advice*/) override {
    constexpr std::int64_t part_samples = 1 << 18;
    for (; next_stretch_ < stretches_.size(); ++next_stretch_) {
      const SampleRange stretch = samples_.within(stretches_[next_stretch_]);
      const std::int64_t first = std::max(next_sample_, stretch.begin);
      const std::int64_t rest_of_share = share_samples_ - dealt_samples_ % share_samples_;
      const SampleRange part = stretch.within({first, first + std::min(part_samples, rest_of_share)});
      if (part.empty()) continue;

      const auto share = static_cast<std::size_t>(dealt_samples_ / share_samples_);
      next_sample_ = part.end;
      dealt_samples_ += part.size();
      return LoudnessPart{part, stretch, share};
    }
    return std::nullopt;
  }

  LoudMoment reduce(const LoudnessPart& part, const FrameReader& reader) const override {
    constexpr std::size_t moment_samples = 2048;
    std::vector<float> sound;
    reader.read_samples(signal_, part.samples, sound);
    LoudMoment loudest;
    for (std::size_t first = 0; first < sound.size(); first += moment_samples) {
      const std::span moment = std::span(sound).subspan(first, std::min(moment_samples, sound.size() - first));
      const float mean = cpu::sum_of(moment) / static_cast<float>(moment.size());
      for (float& sample : moment) sample -= mean;
      const float energy = cpu::dot(moment.data(), moment.data(), moment.size());
      const std::int64_t middle = part.samples.begin + static_cast<std::int64_t>(first + moment.size() / 2);
      if (energy > loudest.energy)
        loudest = {energy, part.stretch.within({middle - excerpt_samples_ / 2, middle + excerpt_samples_ / 2})};
    }
    return loudest;
  }

  void merge(const LoudnessPart& part, LoudMoment&& moment) override {
    of_shares.resize(part.share + 1);
    if (moment.energy > of_shares.back().energy) of_shares.back() = moment;
  }

  std::vector<LoudMoment> of_shares;

 private:
  const Signal& signal_;
  SampleRange samples_;
  std::int64_t excerpt_samples_;
  std::vector<Range> stretches_;
  std::int64_t share_samples_;
  std::size_t next_stretch_ = 0;
  std::int64_t next_sample_;
  std::int64_t dealt_samples_ = 0;
};

}  // namespace

std::vector<SampleRange> loud_excerpts(const Signal& signal, SampleRange samples, std::int64_t most_excerpts,
                                       std::int64_t excerpt_samples, const Backends& backends,
                                       const std::stop_token& stop, const Progress& progress) {
  LoudnessReducer reducer(signal, samples, most_excerpts, excerpt_samples);
  scan(backends, reducer, stop, progress);
  std::vector<SampleRange> excerpts;
  for (const LoudMoment& moment : reducer.of_shares) {
    if (!moment.excerpt.empty()) excerpts.push_back(moment.excerpt);
  }
  return excerpts;
}

}  // namespace hopscope
