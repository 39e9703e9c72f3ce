#pragma once

#include <memory>

#include "engine/labels/label.hpp"

namespace hopscope {

/// Names a label for as long as it exists: through edits, in every window, and from one run to the next.
enum class LabelId : std::uint64_t {};

/// For a label that the user has just made.
LabelId random_label_id();
/// For a label that comes without an id, so that all who read it choose the same one.
LabelId id_from_content(const Label& label);
/// Another id, the same every time, for a label whose first choice is taken.
LabelId id_after(LabelId taken);

/// A label never changes; an edit makes a new one. So lists and undo steps share labels instead of copying them.
using SharedLabel = std::shared_ptr<const Label>;

/// Either may be null.
bool same_content(const SharedLabel& a, const SharedLabel& b);

struct LabelEntry {
  LabelId id{};
  SharedLabel label;

  /// The very same label, not just an equal one.
  bool operator==(const LabelEntry&) const = default;
};

/// What an imported table called its columns.
struct LabelColumns {
  std::string text;
  std::vector<std::string> extra;  ///< In the table's order.
  std::vector<Tier> tiers = {};

  bool operator==(const LabelColumns&) const = default;
};

/// A search and the state of its review, as engine/search/review.hpp reads and writes them. Each recording that has a
/// verdict of the search keeps a copy, and of two copies the later one counts.
struct StoredReview {
  SearchId id{};
  std::int64_t revision = 0;
  std::shared_ptr<const std::string> json;

  bool operator==(const StoredReview& other) const { return id == other.id && revision == other.revision; }
};

/// A recording's labels at one moment, in the order of their making. No two have the same id.
struct LabelList {
  std::vector<LabelEntry> entries;
  LabelColumns columns;
  std::vector<StoredReview> reviews = {};  ///< By rising id.

  /// With ids from the labels' content.
  static LabelList of(LabelSet set);
  LabelSet to_set() const;

  /// These two search the list, which takes about a nanosecond a label.
  std::optional<std::size_t> position_of(LabelId id) const;
  SharedLabel find(LabelId id) const;

  /// Null where there is none.
  const StoredReview* find_review(SearchId id) const;
  /// Unless a later copy is here.
  void take_review(const StoredReview& review);

  /// Gives other ids to all but the first of those that share one.
  void make_ids_unique();
  /// Puts the other list's labels in place of their equals. Then a comparison of pointers tells what has changed, and
  /// the labels are not held twice.
  void share_equal_labels(const LabelList& other);

  bool operator==(const LabelList&) const = default;
};

/// Any thread may keep and read one.
using LabelSnapshot = std::shared_ptr<const LabelList>;

}  // namespace hopscope
