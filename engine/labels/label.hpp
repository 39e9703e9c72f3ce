#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/frequency_axis.hpp"
#include "engine/base/text.hpp"
#include "engine/dsp/viewport.hpp"

namespace hopscope {

/// Where Raven keeps the start within a file, in a table that spans several.
constexpr const char* file_offset_column = "File Offset (s)";

/// Holds the key of a label's tier.
constexpr const char* tier_column = "tier";

/// A row of intervals or of points under the picture.
struct Tier {
  std::string key = {};  ///< Its name, with a number where an earlier tier has that too.
  std::string name = {};
  bool has_points = false;
  // As a TextGrid gave them; both 0 otherwise.
  double start_s = 0;
  double end_s = 0;

  bool operator==(const Tier&) const = default;
};

/// What the user has said of a search's hit.
enum class Verdict { none, accepted, rejected };
template <>
struct EnumNames<Verdict> {
  static constexpr std::array names{"", "accepted", "rejected"};
};
constexpr const char* verdict_column = "verdict";
/// Holds the score of the hit that a label was made from.
constexpr const char* score_column = "score";

/// In a reviewed table: what a rejected row really is.
constexpr const char* renamed_column = "renamed_to";
/// Holds the line of its table that a label came from, where that was asked for. No table's own column has this name.
constexpr const char* line_column = "\nline";

/// Names a search, and its review, on every machine. 0 for none.
enum class SearchId : std::uint64_t {};

/// A named box, or a point where its ends coincide.
struct Label {
  double start_s = 0;
  double end_s = 0;
  std::optional<double> low_hz;  ///< Unset where the label is open towards that side.
  std::optional<double> high_hz;
  std::string text;
  int channel = 1;             ///< Counted from 1, but as it was stored: the recording may have no such channel.
  std::int64_t selection = 0;  ///< Its number in a Raven table, or 0.
  std::map<std::string, std::string> extra;  ///< An imported table's other cells, by column.

  Verdict verdict = Verdict::none;
  SearchId search{};  ///< That it was a hit of.
  int example = 0;    ///< Which of that search's examples it is like.

  Box box(const FrequencyAxis& axis) const {
    return {start_s, end_s, low_hz.value_or(axis.lowest_hz), high_hz.value_or(axis.highest_hz)};
  }
  /// An open side that stays where it is stays open.
  void move_to(const Box& to, const FrequencyAxis& axis);
  bool operator==(const Label&) const = default;
};

struct LabelSet {
  std::vector<Label> labels;
  std::string text_column;                 ///< What the table that these came from called the text.
  std::vector<std::string> extra_columns;  ///< In the table's order.
  std::vector<Tier> tiers = {};
  double duration_s = 0;  ///< Of the recording, where that is known.

  bool operator==(const LabelSet&) const = default;
};

}  // namespace hopscope
