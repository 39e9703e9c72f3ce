#pragma once

#include "engine/dsp/pixel_columns.hpp"
#include "engine/render/backend.hpp"

namespace hopscope {

/// Columns of a recording that were pooled ahead of time, from which a zoomed-out picture needs no FFT.
/// Any thread may call.
class Summaries {
 public:
  struct Subject {
    Channel channel;
    Analysis analysis;  ///< One whose frames have spectra.
  };
  /// What to do about a part that has not been summarised.
  enum class Missing {
    summarise,
    sample,  ///< One frame for each pixel, or fewer if that takes long.
  };

  virtual ~Summaries() = default;

  /// The length of the finest columns.
  virtual std::int64_t column_samples(const Analysis& analysis) const = 0;
  /// Whether they only save time, and are to be passed over unless they are at hand and as good as the samples.
  virtual bool is_optional() const = 0;
  /// Whether all of these samples are known to be summarised. It touches no file.
  virtual bool has_all(const Subject& subject, Range samples) = 0;
  /// Roughly how long it would take to summarise what these samples lack. It looks at the files.
  virtual double estimate_ms(const Subject& subject, Range samples, const Backend& backend,
                             const std::stop_token& stop) = 0;
  /// The latest other analysis of which a whole picture was made.
  virtual std::optional<Analysis> earlier_analysis(const Subject& subject) = 0;

  /// Writes every bin's power for each of these pixels, and zeros where nothing was recorded. Returns whether nothing
  /// was missing in the end. Progress is reported only while the back end is idle. Throws Cancelled.
  virtual bool pool(const Subject& subject, const PixelGrid& grid, Range pixels, Missing missing, Backend& backend,
                    std::span<float> out, const std::stop_token& stop, const Progress& progress) = 0;
};

}  // namespace hopscope
