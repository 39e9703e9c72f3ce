// How a Summary makes the tiles that it lacks.

#include <algorithm>
#include <deque>

#include "engine/base/stopwatch.hpp"
#include "engine/scan/scan.hpp"
#include "engine/summaries/summary.hpp"
#include "engine/summaries/tile_maker.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

/// Fewer than a timeline keeps open.
constexpr std::size_t most_batch_tiles = 40;
constexpr std::int64_t batch_samples_of_a_core = 1 << 22;

}  // namespace

/// Tiles that are made in one go.
struct TileBatch {
  SampleRange samples;
  std::span<const std::size_t> tiles;
  double fraction_done = 0;
  Stopwatch since_start = {};
};

/// Makes tiles and stores them, a batch at a time.
class Summary::Filler final : public Reducer<TileBatch, std::vector<TileJob>> {
 public:
  Filler(Summary& summary, std::span<const std::size_t> tiles, Summary* companion, const Walk* walk)
      : summary_(summary), companion_(companion), rest_(tiles), walk_(walk) {
    for (const std::size_t index : tiles) total_samples_ += tile(index).samples.size();
    // Cores that share a batch wait for each other while files are opened, decoded and written.
    const bool would_wait = available_threads() > 4 || summary.timeline_->flac_share() > 0;
    cores_take_own_batches_ = would_wait && std::ssize(tiles) >= 4 * available_threads() &&
                              total_samples_ / std::ssize(tiles) <= 4 * batch_samples_of_a_core;
  }

  std::size_t analysed_tiles() const { return analysed_tiles_; }

  /// For a GPU, each core always reads, sends and stores its own batches.
  ScanPlan plan(const Backend& backend) const override {
    return {summary_.signal_, samples_of(rest_), Workload::of(summary_.analysis()),
            backend.is_gpu() || cores_take_own_batches_ ? 4 : 0};
  }

  /// Progress is told between batches, so they grow only once one has been quick. On a slow disk they stay small.
  std::optional<TileBatch> next_part(const PartAdvice& advice) override {
    if (rest_.empty()) return std::nullopt;
    const std::int64_t full_batch_samples = available_threads() > 4 ? 1 << 27 : 1 << 26;
    const std::int64_t usual_samples = cores_take_own_batches_ && !advice.is_for_gpu
                                           ? batch_samples_of_a_core
                                           : full_batch_samples / (has_been_quick_ ? 1 : 4);
    const std::int64_t wanted = std::min(advice.most_samples, usual_samples);
    std::size_t count = 0;
    std::int64_t samples = 0;
    while (count < std::min(rest_.size(), most_batch_tiles) && samples < wanted)
      samples += tile(rest_[count++]).samples.size();

    const auto tiles = rest_.first(count);
    rest_ = rest_.subspan(count);
    dealt_samples_ += samples;
    return TileBatch{samples_of(tiles), tiles,
                     static_cast<double>(dealt_samples_) / static_cast<double>(total_samples_)};
  }

  double fraction_after(const TileBatch& batch, const ScanPlan& /*plan*/) const override { return batch.fraction_done; }

  /// The summary's own job, and then its companion's.
  std::vector<TileJob> reduce(const TileBatch& batch, const FrameReader& reader) const override {
    std::vector<TileJob> jobs{job_for(summary_, batch.tiles)};
    if (cores_take_own_batches_ && !reader.backend().is_gpu()) read_ahead(jobs.front(), reader.stop());
    if (companion_ != nullptr) jobs.push_back(job_for(*companion_, tiles_of_companion(batch)));
    const SharedGaps known_gaps = summary_.timeline_->gaps();
    make_tiles(jobs, summary_.signal_, reader);
    // Where reading has found damage, the scan will have them made again.
    if (summary_.timeline_->gaps() == known_gaps) store(jobs);
    return jobs;
  }

  void merge(const TileBatch& batch, std::vector<TileJob>&& jobs) override {
    store(jobs);
    for (const TileJob& job : jobs) {
      for (const TileWork& one : job.work) owner_of(job).known_[one.tile - job.plan->tiles().data()] = Known::present;
    }
    for (const TileWork& one : jobs.front().work) {
      if (!one.was_stored && !one.body) ++analysed_tiles_;
      if (walk_ != nullptr) summary_.visit_tile(*one.tile, *walk_, *one.made);
    }
    constexpr double quick_batch_ms = 250;
    has_been_quick_ = has_been_quick_ || batch.since_start.elapsed_ms() < quick_batch_ms;
  }

 private:
  const Tile& tile(std::size_t index) const { return summary_.plan_.tiles()[index]; }
  SampleRange samples_of(std::span<const std::size_t> tiles) const {
    return {tile(tiles.front()).samples.begin, tile(tiles.back()).samples.end};
  }

  /// A core's own batch is too short for the back end to keep the disk ahead of it.
  void read_ahead(const TileJob& job, const std::stop_token& stop) const {
    for (const TileWork& one : job.work) {
      if (!one.was_stored && !one.body) summary_.timeline_->read_ahead(one.tile->samples, stop);
    }
  }

  Summary& owner_of(const TileJob& job) const { return job.plan == &summary_.plan_ ? summary_ : *companion_; }

  /// In a long file the two are cut at other places, so a tile goes with the one that its middle lies in.
  std::vector<std::size_t> tiles_of_companion(const TileBatch& batch) const {
    std::vector<std::size_t> found;
    for (const std::size_t own : batch.tiles) {
      for (const std::size_t index : companion_->unconfirmed(companion_->plan_.tiles_in(tile(own).samples))) {
        const SampleRange samples = companion_->plan_.tiles()[index].samples;
        const std::int64_t middle = samples.begin + samples.size() / 2;
        if (!tile(own).samples.within({middle, middle + 1}).empty()) found.push_back(index);
      }
    }
    return found;
  }

  void store(std::vector<TileJob>& jobs) const {
    for (TileJob& job : jobs) {
      if (std::ranges::all_of(job.work, &TileWork::is_stored)) continue;
      parallel_for(std::ssize(job.work), [&](std::int64_t index, int /*worker*/) {
        TileWork& one = job.work[index];
        if (!std::exchange(one.is_stored, true))
          owner_of(job).store_.write(*one.tile, *one.made, job.plan->can_last(*one.tile));
      });
    }
  }

  /// With what the store has of each tile, which another process may have made meanwhile.
  TileJob job_for(const Summary& owner, std::span<const std::size_t> tiles) const {
    TileJob job{&owner.plan_, std::vector<TileWork>(tiles.size())};
    parallel_for(std::ssize(tiles), [&](std::int64_t index, int /*worker*/) {
      const Tile& own = owner.plan_.tiles()[tiles[index]];
      const bool needs_all = walk_ != nullptr || owner.known_[tiles[index]] == Known::missing;
      TileWork& work = job.work[index];
      work = {.tile = &own, .made = owner.store_.read(own, {needs_all ? 0 : own.all_columns() - 1, own.all_columns()})};
      work.is_stored = work.was_stored = work.made.has_value();
      if (!work.was_stored) work.body = owner.store_.read_body(own);
    });
    return job;
  }

  Summary& summary_;
  Summary* companion_;
  std::span<const std::size_t> rest_;
  const Walk* walk_;
  std::int64_t total_samples_ = 0;
  std::int64_t dealt_samples_ = 0;
  bool cores_take_own_batches_ = false;  ///< On the CPU. Otherwise they share one at a time.
  bool has_been_quick_ = false;
  std::size_t analysed_tiles_ = 0;
};

std::size_t Summary::fill(std::span<const std::size_t> tiles, const Backends& backends, const Walk* walk,
                          const std::stop_token& stop, const Progress& progress, Summary* companion) {
  Filler filler(*this, tiles, companion, walk);
  if (!tiles.empty()) scan(backends, filler, stop, progress);
  groups_.write_sheets(stop);
  if (companion != nullptr) companion->groups_.write_sheets(stop);
  return filler.analysed_tiles();
}

std::size_t Summary::fill_together(std::span<const Lack> lacks, const Backends& backends, const std::stop_token& stop,
                                   const Progress& progress) {
  std::deque<Filler> fillers;
  std::vector<AnyReducer*> reducers;
  for (const Lack& lack : lacks) {
    if (!lack.tiles.empty())
      reducers.push_back(&fillers.emplace_back(*lack.summary, lack.tiles, lack.companion.get(), nullptr));
  }
  scan(backends, reducers, stop, progress);
  for (const Lack& lack : lacks) lack.summary->groups_.write_sheets(stop);

  std::size_t analysed_tiles = 0;
  for (const Filler& filler : fillers) analysed_tiles += filler.analysed_tiles();
  return analysed_tiles;
}

}  // namespace hopscope
