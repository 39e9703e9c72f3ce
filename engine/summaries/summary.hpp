#pragma once

#include "engine/scan/backends.hpp"
#include "engine/summaries/tile_groups.hpp"

namespace hopscope {

/// One channel of a timeline under one analysis, or its acoustic indices, at every zoom. Tiles and their groups give
/// any view a few columns for each pixel. Any thread may call.
class Summary {
 public:
  /// Gets a column, with the samples that it stands for. `part` is an index into the walk's parts.
  using Visit = std::function<void(std::size_t part, SampleRange samples, const PackedColumn& column)>;
  struct Walk {
    std::vector<Range> parts;    ///< Rising. Each is visited by one thread at a time, and several at once.
    double longest_samples = 0;  ///< Of a column, unless the finest are longer.
    bool keeps_files_apart = false;
    Visit visit;
  };

  Summary(std::shared_ptr<const Timeline> timeline, std::shared_ptr<CacheFolder> cache, Channel channel,
          const Analysis& analysis, Summed summed);

  const Signal& signal() const { return signal_; }
  const Analysis& analysis() const { return plan_.analysis(); }
  const TilePlan& plan() const { return plan_; }

  /// Visits what is there, and returns the tiles that are not, in order.
  std::vector<std::size_t> walk(const Walk& walk, const std::stop_token& stop);
  /// Makes these tiles, unless another process has meanwhile, and passes them to the walk if there is one.
  /// What is finished survives a stop. Returns how many had to be analysed.
  /// A `companion`, of the same signal, gets what it lacks of the same samples from the same read.
  std::size_t fill(std::span<const std::size_t> tiles, const Backends& backends, const Walk* walk,
                   const std::stop_token& stop, const Progress& progress, Summary* companion = nullptr);

  /// What one channel lacks.
  struct Lack {
    std::shared_ptr<Summary> summary;
    std::vector<std::size_t> tiles;
    std::shared_ptr<Summary> companion = nullptr;
  };
  /// As `fill`, for channels of one timeline, which then share each read.
  static std::size_t fill_together(std::span<const Lack> lacks, const Backends& backends, const std::stop_token& stop,
                                   const Progress& progress);

  /// Those that are not known to be there. It touches no file.
  std::vector<std::size_t> unconfirmed(Range tiles) const;
  /// Those of these that the store lacks.
  std::vector<std::size_t> not_stored(std::span<const std::size_t> tiles, const std::stop_token& stop);
  /// Roughly how long filling them would take.
  double estimate_ms(std::span<const std::size_t> tiles, const Backend& backend) const;
  /// The same for those in this range that a walk would find missing.
  double estimate_missing_ms(Range tiles, const Backend& backend, const std::stop_token& stop);

 private:
  class Walker;
  class Filler;

  void visit_tile(const Tile& tile, const Walk& walk, const PackedColumns& all_columns) const;

  std::shared_ptr<const Timeline> timeline_;
  Signal signal_;

  TilePlan plan_;
  TileStore store_;
  std::vector<std::atomic<Known>> known_;  ///< For each tile.
  TileGroups groups_;
};

}  // namespace hopscope
