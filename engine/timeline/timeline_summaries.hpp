#pragma once

#include "engine/render/summaries.hpp"
#include "engine/timeline/summary.hpp"

namespace hopscope {

/// A timeline's summaries under the analyses that were last asked for.
class TimelineSummaries final : public Summaries {
 public:
  TimelineSummaries(std::shared_ptr<const Timeline> timeline, std::shared_ptr<CacheFolder> cache, bool is_optional)
      : timeline_(std::move(timeline)), cache_(std::move(cache)), is_optional_(is_optional) {}

  /// A method whose frames have no spectra gets that of the plain STFT.
  std::shared_ptr<Summary> of(const Subject& subject);
  const Timeline& timeline() const { return *timeline_; }
  const CacheFolder& cache() const { return *cache_; }

  std::int64_t column_samples(const Analysis& analysis) const override {
    return TilePlan::column_samples_for(analysis);
  }
  bool is_optional() const override { return is_optional_; }
  bool has_all(const Subject& subject, Range samples) override;
  double estimate_ms(const Subject& subject, Range samples, const Backend& backend,
                     const std::stop_token& stop) override;
  std::optional<Analysis> earlier_analysis(const Subject& subject) override;
  bool pool(const Subject& subject, const PixelGrid& grid, Range pixels, Missing missing, Backend& backend,
            std::span<float> out, const std::stop_token& stop, const Progress& progress) override;

 private:
  std::shared_ptr<const Timeline> timeline_;
  std::shared_ptr<CacheFolder> cache_;
  bool is_optional_;
  std::mutex mutex_;                            ///< Guards the two below.
  std::list<std::shared_ptr<Summary>> recent_;  ///< The latest first.
  std::optional<Analysis> last_whole_;
};

/// Null where the input has none.
inline std::shared_ptr<TimelineSummaries> summaries_of(const Input& input) {
  return std::static_pointer_cast<TimelineSummaries>(input.summaries);
}

}  // namespace hopscope
