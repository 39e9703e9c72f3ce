#pragma once

#include "engine/summaries/index_columns.hpp"
#include "engine/summaries/summary.hpp"

namespace hopscope {

/// Columns of a timeline that were pooled ahead of time, from which a zoomed-out picture needs no FFT. It keeps a
/// Summary for each of the analyses that were last asked for. Any thread may call.
class Summaries {
 public:
  struct Subject {
    Channel channel;
    Analysis analysis;
    Summed summed = Summed::power;

    static Subject of_indices(Channel channel) { return {channel, index_analysis, Summed::indices}; }
  };
  /// What to do about a part that has not been summarised.
  enum class Missing {
    summarise,
    sample,  ///< One frame for each pixel, or fewer if that takes long. Indices stay NaN.
  };
  Summaries(std::shared_ptr<const Timeline> timeline, std::shared_ptr<CacheFolder> cache, bool is_optional)
      : timeline_(std::move(timeline)), cache_(std::move(cache)), is_optional_(is_optional) {}

  /// A method whose frames have no spectra gets that of the plain STFT.
  std::shared_ptr<Summary> of(const Subject& subject);
  /// The indices that a first pass for this subject makes along the way, so that false colour needs no second one.
  /// Null where there are none.
  std::shared_ptr<Summary> companion_of(const Subject& subject);
  const Timeline& timeline() const { return *timeline_; }
  const CacheFolder& cache() const { return *cache_; }

  /// The length of the finest columns.
  std::int64_t column_samples(const Analysis& analysis) const {
    return TilePlan::column_samples_for(analysis, timeline_->frequencies());
  }
  /// Whether they only save time, and are to be passed over unless they are at hand and as good as the samples.
  bool is_optional() const { return is_optional_; }
  /// Whether all of these samples are known to be summarised. It touches no file.
  bool has_all(const Subject& subject, SampleRange samples);
  /// Roughly how long it would take to summarise what these samples lack. It looks at the files.
  double estimate_ms(const Subject& subject, SampleRange samples, const Backend& backend, const std::stop_token& stop);
  /// The latest other analysis of which a whole picture was made.
  std::optional<Analysis> earlier_analysis(const Subject& subject);

  /// Writes a column for each of these pixels. Where nothing was recorded, powers are zero and indices NaN. Returns
  /// whether nothing was missing in the end. Progress is reported only while the back end is idle. Throws Cancelled.
  bool pool(const Subject& subject, const PixelGrid& grid, PixelRange pixels, Missing missing, std::span<float> out,
            const FrameReader& reader);

 private:
  std::shared_ptr<const Timeline> timeline_;
  std::shared_ptr<CacheFolder> cache_;
  bool is_optional_;
  std::mutex mutex_;                            ///< Guards the two below.
  std::list<std::shared_ptr<Summary>> recent_;  ///< The latest first.
  std::optional<Analysis> last_whole_;
};

}  // namespace hopscope
