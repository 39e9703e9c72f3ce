#pragma once

#include <span>

#include "engine/audio/input.hpp"
#include "engine/labels/exchange.hpp"
#include "engine/labels/label_list.hpp"

/// From calls to results: reviews of a detector's table, counts and groups. docs/surveys.md explains the methods.
namespace hopscope {

/// A row of a detector's table, a label or a hit, small enough to hold a million of.
struct Detection {
  static constexpr int none = -1;

  Box box;
  LabelId id{};          ///< Of the label that it is, or that holds its verdict.
  float score = NAN;     ///< NaN for none.
  int name = 0;          ///< In Detections::names.
  int true_name = none;  ///< Likewise, where a review has found it to be something else. It is then rejected.
  int channel = 1;       ///< From 1, as in a Label.
  int line = 0;          ///< Of its table.
  Verdict verdict = Verdict::none;

  /// What it counts as; `none` for a rejected one.
  int counted_name() const { return verdict == Verdict::rejected ? true_name : name; }
  Channel channel_in(const Recording& recording) const {
    return Channel::numbered(channel <= recording.channels() ? channel : 1);
  }
};

struct Detections {
  std::vector<Detection> rows;
  std::vector<std::string> names;

  /// They keep their ids.
  static Detections of_labels(const LabelList& labels, const FrequencyAxis& axis);
  /// Of rows that are in the input's time. Each gets the id that its verdict has in any table, on a timeline or not.
  static Detections of_table(const LabelSet& set, const Input& input);
  /// Those of a table's rows that lie in the input. Throws as read_labels_for does.
  static Detections read(const Input& input, const std::filesystem::path& table, LabelReading reading,
                         Warnings& warnings, const std::stop_token& stop);

  /// Adds the name if it is new.
  int index_of(const std::string& name);
  void append(const Detections& others);
  bool has_scores() const;

 private:
  std::map<std::string, int> index_of_name_;
};

}  // namespace hopscope
