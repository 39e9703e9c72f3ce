#pragma once

#include <atomic>
#include <shared_mutex>

#include "engine/source/placement.hpp"
#include "engine/source/recording.hpp"

namespace hopscope {

/// Another recording's samples, at their true rate and with gaps between them.
class PlacedRecording final : public Recording {
 public:
  PlacedRecording(std::shared_ptr<const Recording> stored, double rate_hz, SamplePlacement placement = {});

  /// For a recording that grows: nothing was recorded for so long after what it now holds.
  void append_gap(std::int64_t samples);

  std::int64_t length() const override;
  bool is_growing() const override { return stored_->is_growing(); }
  void read(Range range, float* out) const override;
  bool is_decoded_on_demand() const override { return stored_->is_decoded_on_demand(); }
  float full_scale_at(std::int64_t /*sample*/) const override { return stored_->full_scale_at(0); }
  FaultReport& faults() const override { return stored_->faults(); }
  bool is_int16() const override { return stored_->is_int16(); }
  void read_int16(Range range, std::int16_t* out) const override;

  double flac_share() const override { return stored_->flac_share(); }
  bool list_parts(SampleRange samples, std::vector<Origin>& parts) const override;

 private:
  /// Calls visit(place, stored samples) for each run between the gaps in a range.
  template <class Visit>
  void visit_runs(Range range, Visit visit) const;
  template <class Sample, class Read>
  void read_placed(Range range, Sample* out, Read read_stored) const;
  void publish_gaps();
  /// Passes on the gaps that reading has found in the stored samples.
  void adopt_damage() const;

  std::shared_ptr<const Recording> stored_;
  mutable std::shared_mutex mutex_;
  SamplePlacement placement_;
  mutable std::atomic<std::int64_t> adopted_gap_samples_ = 0;
};

/// The recorded samples of this part of a signal, end to end.
Signal without_gaps(const Signal& signal, Range samples);

}  // namespace hopscope
