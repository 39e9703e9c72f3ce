#pragma once

#include <functional>

#include "engine/dsp/viewport.hpp"
#include "engine/scan/scan.hpp"

/// A search as a reducer of the scan.
///
/// Each recorded stretch is cut into blocks of columns, counted from its start, so nothing depends on where a batch
/// ends. A batch lays blocks end to end, in a section for each stretch that it touches:
///
///     | spacing | context | own  own  own | context | spacing | own  own | spacing |
///               '----------- section ---------------'         '- section'
///
/// A section answers only for what lies in its own blocks. Where its stretch goes on in another batch, it has one more
/// block on that side as context, so that a sound across the border is seen whole.
namespace hopscope {

/// A sound that has been found, in the signal's seconds.
struct Match {
  Box box;
  float score = 0;
  int example = 0;  ///< Which of a search's examples it is like.
  Channel channel = {};
  bool operator==(const Match&) const = default;
};

using MatchListener = std::function<void(std::vector<Match> matches)>;

/// The columns that a search looks at.
struct SearchPlan {
  Signal signal;
  Analysis analysis;
  int pool = 1;    ///< Frames in a column.
  int values = 0;  ///< The lowest bins.
  std::int64_t block_columns = 0;
  std::int64_t spacing = 0;      ///< Empty columns on both sides of a section.
  bool uses_own_frames = false;  ///< The signal's, as `stft` gives them, in place of those from a stretch's start.

  std::int64_t step_samples() const { return pool * analysis.nominal_hop(); }
};

/// Columns count within the batch.
struct Section {
  SampleRange stretch;
  ColumnRange columns;
  ColumnRange own;                ///< Without the context, and with the spacing at an end of the stretch.
  std::int64_t first_sample = 0;  ///< Of its first column.

  double sample_of(double column, const SearchPlan& plan) const {
    return static_cast<double>(first_sample) +
           (column - static_cast<double>(columns.begin)) * static_cast<double>(plan.step_samples());
  }
};

struct SearchBatch {
  SampleRange samples;  ///< From its first section's start to its last one's end.
  std::vector<Section> sections;
  std::vector<Range> blocks;  ///< The columns of each.
  std::int64_t columns = 0;
};

/// A search of one signal, ready to run.
struct SignalSearch {
  /// Gets a batch with its mean power, [column][value], and gives its matches in order of time. Several threads call
  /// it at once.
  using Finder = std::function<std::vector<Match>(const SearchBatch& batch, const Buffer& power, Backend& backend)>;

  SearchPlan plan;
  SampleRange samples;  ///< The blocks that hold any of these are searched.
  Finder find_in;
  double effort = 1;  ///< How long the finder takes, in times that for one example.

  /// Roughly, on the CPU and without decoding.
  double estimate_ms(const Backend& backend) const;
};

class SearchReducer final : public Reducer<SearchBatch, std::vector<Match>> {
 public:
  /// Gets each batch's matches, with the time up to which the signal has then been searched.
  using Listener = std::function<void(std::vector<Match> matches, double reached_s)>;

  /// The search must outlive it.
  SearchReducer(const SignalSearch& search, Listener listener);

  ScanPlan plan(const Backend& backend) const override;
  std::optional<SearchBatch> next_part(const PartAdvice& advice) override;
  std::vector<Match> reduce(const SearchBatch& batch, const FrameReader& reader) const override;
  void merge(const SearchBatch& batch, std::vector<Match>&& matches) override;

 private:
  /// Adds the next blocks of the present stretch, as far as they fit into so many columns.
  void add_section(SearchBatch& batch, std::int64_t most_columns);

  const SignalSearch& search_;
  const SearchPlan& plan_;
  Listener listener_;
  std::int64_t spacing_;
  std::vector<Range> stretches_;
  std::size_t stretch_ = 0;      ///< The present one.
  std::int64_t next_block_ = 0;  ///< Its first that no batch has had.
};

}  // namespace hopscope
