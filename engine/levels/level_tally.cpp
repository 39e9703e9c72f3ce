#include "engine/levels/level_tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/cpu/vector_ops.hpp"

namespace hopscope {

void LevelTally::Sums::add(const float* powers, double weight, const SharedCalibration& calibration) {
  if (empty()) calibration_ = calibration;
  const double gain =
      calibration == calibration_ ? 1 : std::pow(10, (offset_db_of(calibration) - offset_db_of(calibration_)) / 10);
  weight_ += weight;
  for (std::size_t band = 0; band < sums_.size(); ++band) sums_[band] += weight * gain * powers[band];
  if (percents_.empty()) return;

  levels_db_.resize(sums_.size());
  for (std::size_t band = 0; band < sums_.size(); ++band) levels_db_[band] = static_cast<float>(gain) * powers[band];
  cpu::to_db(levels_db_.data(), levels_db_.size());
  spread_.add(levels_db_);
}

IntervalLevels LevelTally::Sums::take(IntervalLevels times) {
  times.calibration = calibration_;
  for (double& sum : sums_) times.mean_db.push_back(power_to_db(static_cast<float>(std::exchange(sum, 0) / weight_)));
  if (!percents_.empty()) times.percentile_db = spread_.take_percentiles(percents_);
  weight_ = 0;
  return times;
}

LevelTally::LevelTally(const LevelsRequest& request, const Listener& on_interval)
    : request_(request),
      on_interval_(on_interval),
      intervals_(request.signal, request.box, request.every_s),
      samples_(intervals_.all_samples()),
      gaps_(request.signal.recording->gaps()),
      stretches_(gaps_->stretches(samples_, request.signal.length)),
      of_interval_(request.bands().size(), request.percents),
      overall_(request.wants_overall ? request.bands().size() : 0, request.percents) {}

std::vector<LevelPiece> LevelTally::pieces_of(std::int64_t interval) const {
  std::vector<LevelPiece> pieces;
  for (const SampleRange stretch : gaps_->stretches(intervals_.samples_of(interval), request_.signal.length)) {
    for (const auto& [samples, calibration] :
         request_.calibrations.parts_of(stretch.within(intervals_.samples_of(interval))))
      pieces.push_back({interval, samples, calibration});
  }
  return pieces;
}

std::vector<LevelPiece> LevelTally::next_interval() {
  for (; next_stretch_ < stretches_.size(); ++next_stretch_) {
    const SampleRange stretch = samples_.within(stretches_[next_stretch_]);
    next_interval_ = std::max(next_interval_, intervals_.interval_at(stretch.begin));
    while (intervals_.samples_of(next_interval_).begin < stretch.end) {
      if (std::vector<LevelPiece> pieces = pieces_of(next_interval_++); !pieces.empty()) return pieces;
    }
  }
  return {};
}

void LevelTally::pass_on(IntervalLevels times) {
  const Range samples{intervals_.sample_at(times.start_s), intervals_.sample_at(times.end_s)};
  times.recorded_s =
      static_cast<double>(request_.signal.recording->gaps()->recorded_in(samples)) / request_.signal.rate_hz();
  times.meter = meter_.take(of_interval_.calibration());
  on_interval_(of_interval_.take(std::move(times)));
}

void LevelTally::add(const LevelPiece& piece, const float* powers, double weight) {
  const double piece_s = static_cast<double>(piece.samples.begin) / request_.signal.rate_hz();
  if (piece.interval != interval_) {
    if (!of_interval_.empty()) pass_on(times_);
    interval_ = piece.interval;
    times_ = {intervals_.start_of(interval_), intervals_.start_of(interval_ + 1), piece_s};
  } else if (!have_one_unit(piece.calibration, of_interval_.calibration())) {
    pass_on({times_.start_s, piece_s, times_.first_recorded_s});
    times_ = {piece_s, times_.end_s, piece_s};
  }
  of_interval_.add(powers, weight, piece.calibration);

  has_one_unit_ = has_one_unit_ && (overall_.empty() || have_one_unit(piece.calibration, overall_.calibration()));
  if (request_.wants_overall && has_one_unit_) overall_.add(powers, weight, piece.calibration);
}

std::optional<IntervalLevels> LevelTally::finish() {
  if (!of_interval_.empty()) pass_on(times_);
  if (overall_.empty() || !has_one_unit_) return std::nullopt;
  return overall_.take({intervals_.box().start_s, intervals_.box().end_s, intervals_.box().start_s});
}

}  // namespace hopscope
