#include "engine/inverse/resynthesis.hpp"

#include "engine/cpu/cpu_backend.hpp"
#include "engine/scan/scan.hpp"
#include "engine/source/block_cache.hpp"

namespace hopscope {
namespace {

struct SoundPart {
  SampleRange samples;
  SampleRange made;
};

class ResynthesisReducer final : public Reducer<SoundPart, std::vector<float>> {
 public:
  using Take = std::function<void(std::span<const float>)>;

  ResynthesisReducer(const Inverse& inverse, const std::vector<Signal>& channels, SampleRange samples, const Take& take)
      : inverse_(inverse), channels_(channels), all_(samples), rest_(samples), take_(take) {}

  ScanPlan plan(const Backend& /*backend*/) const override {
    Workload workload = Workload::of(inverse_.analysis());
    workload.per_sample *= 2 * static_cast<double>(channels_.size());
    return {channels_.front(), all_, workload, 2};
  }

  std::optional<SoundPart> next_part(const PartAdvice& advice) override {
    if (rest_.empty()) return std::nullopt;
    constexpr std::int64_t most_floats = 1 << 23;
    const std::int64_t length = std::min(inverse_.part_samples(advice.is_for_gpu), most_floats / std::ssize(channels_));
    const SampleRange made = rest_.within({rest_.begin, rest_.begin + length});
    rest_.begin = made.end;
    return SoundPart{inverse_.reach_of(made), made};
  }

  std::vector<float> reduce(const SoundPart& part, const FrameReader& reader) const override {
    if (channels_.size() == 1) return inverse_.samples_of(channels_.front(), part.made, reader);
    std::vector<float> all(part.made.size() * channels_.size());
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
      const std::vector<float> one = inverse_.samples_of(channels_[channel], part.made, reader);
      for (std::size_t n = 0; n < one.size(); ++n) all[n * channels_.size() + channel] = one[n];
    }
    return all;
  }

  void merge(const SoundPart& /*part*/, std::vector<float>&& samples) override { take_(samples); }

 private:
  const Inverse& inverse_;
  const std::vector<Signal>& channels_;
  SampleRange all_;
  SampleRange rest_;
  const Take& take_;
};

class ResynthesisedRecording final : public Recording {
 public:
  ResynthesisedRecording(std::vector<Signal> signals, const Analysis& analysis, Mask mask)
      : Recording(signals.front().frequencies(), static_cast<int>(signals.size())),
        signals_(std::move(signals)),
        analysis_(analysis),
        mask_(std::move(mask)) {}

  std::int64_t length() const override { return signals_.front().length; }

  void read(Range range, float* out) const override {
    constexpr std::int64_t shortest_block = 1 << 14;  // So that playing starts at once.
    std::call_once(has_inverse_, [this] { inverse_.emplace(analysis_, mask_, frequencies()); });
    const auto make = [this](Range block) {
      std::vector<float> samples;
      const auto append = [&](std::span<const float> more) { samples.insert(samples.end(), more.begin(), more.end()); };
      resynthesise(inverse_.value(), signals_, block, append, cpu_, {});
      return samples;
    };
    blocks_.visit(range, std::max(shortest_block, std::int64_t{2} * analysis_.size), length(), make,
                  [&](const float* samples, Range block, Range part) {
                    out = std::copy_n(samples + (part.begin - block.begin) * channels(), part.size() * channels(), out);
                  });
  }

 private:
  std::vector<Signal> signals_;
  Analysis analysis_;
  Mask mask_;
  // Its windows can take a while, so the first reader makes them.
  mutable std::once_flag has_inverse_;
  mutable std::optional<Inverse> inverse_;
  std::shared_ptr<Backend> cpu_ = make_cpu_backend();
  mutable BlockCache blocks_{std::size_t{64} << 20};
};

}  // namespace

void resynthesise(const Inverse& inverse, const std::vector<Signal>& channels, SampleRange samples,
                  const std::function<void(std::span<const float>)>& take, const Backends& backends,
                  const std::stop_token& stop, const Progress& progress) {
  ResynthesisReducer reducer(inverse, channels, samples, take);
  scan(backends, reducer, stop, progress);
}

std::shared_ptr<const Recording> resynthesised(std::vector<Signal> channels, const Analysis& analysis,
                                               const Mask& mask) {
  return std::make_shared<ResynthesisedRecording>(std::move(channels), analysis, mask);
}

}  // namespace hopscope
