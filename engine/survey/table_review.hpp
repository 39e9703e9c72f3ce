#pragma once

#include <unordered_map>

#include "engine/document/edit.hpp"
#include "engine/survey/detections.hpp"

namespace hopscope {

/// A detector's rows with their verdicts. A verdict is a label of the recording, and comes before one in the table.
class TableReview {
 public:
  explicit TableReview(Detections rows);

  const Detections& detections() const { return detections_; }
  /// Takes the verdicts from these labels, the rejected ones included. Returns the rows that have changed.
  std::vector<int> follow(const LabelSnapshot& labels);

  /// What gives these rows a verdict; for none, what takes theirs away. A name accepts them as that.
  Edit judging(std::span<const int> rows, Verdict verdict, const std::optional<std::string>& name = std::nullopt) const;

 private:
  Detections detections_;
  std::vector<std::pair<LabelId, int>> rows_by_id_;          ///< Sorted.
  std::unordered_map<LabelId, SharedLabel> verdicts_;        ///< Of the rows that have one among the labels.
  std::unordered_map<int, std::pair<Verdict, int>> stated_;  ///< What the table itself says of those rows.
  LabelSnapshot labels_ = std::make_shared<const LabelList>();
};

/// What gives this name to those of the calls that are among the labels.
Edit renaming(const Detections& calls, std::span<const int> rows, const std::string& name, const LabelList& labels);

enum class Sampling { random, across_scores };
/// So many of each name among these rows, in a random order. The same table always gives the same sample, and a larger
/// one holds the smaller. `across_scores` takes equally many from each tenth of a name's range of scores.
std::vector<int> draw_sample(const Detections& detections, std::span<const int> rows, int count, Sampling sampling);

/// The table that the rows came from, with their verdicts. With a sample, only those rows. Throws FileError.
std::string table_with_verdicts(const Detections& detections, const std::filesystem::path& table,
                                const LabelReading& reading,
                                const std::optional<std::vector<int>>& sample = std::nullopt);

}  // namespace hopscope
