#pragma once

#include "engine/audio/input.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/search/detector.hpp"
#include "engine/search/matcher.hpp"

namespace hopscope {

/// A box in one file's own time, which outlasts closed gaps and further files.
struct BoxInFile {
  std::string file;  ///< Its name alone.
  Box box;
  /// Tells the file from others of its name in one timeline. It is not stored, since the folder may move.
  std::string path = {};

  static BoxInFile of(const Input& input, const Box& box);
  /// Nothing where the input lacks the file.
  std::optional<Box> on(const Input& input) const;
};

/// A search, and where its review stands. The verdicts are not here: they are labels, which name the review's id.
struct Review {
  /// The hit that the user had reached.
  struct Place {
    double file_s = 0;  ///< Its start in its file.
    float score = 0;

    bool operator==(const Place&) const = default;
  };

  SearchId id{};
  Channel channel;
  std::vector<BoxInFile> examples;  ///< None for a detector.
  Matching matching = Matching::tolerant;
  std::optional<Detector> detector;

  /// What accepted hits are labelled as: a name for each example, or one for a detector.
  std::vector<std::string> names;
  /// Made from the examples by the first search, so that later ones need neither their files nor their samples.
  std::shared_ptr<const Matcher> matcher;
  /// What "Search again" last made of that. Null before.
  std::shared_ptr<const Matcher> taught_matcher;
  std::optional<float> threshold;
  int best_of_each_file = 0;  ///< 0 for all.
  std::optional<Place> place;

  /// The same for all who start this search, so that their verdicts merge.
  SearchId id_of_search() const;
  bool is_same_search(const Review& other) const { return id_of_search() == other.id_of_search(); }

  /// Nothing for one that is damaged.
  static std::optional<Review> from(const StoredReview& stored);
  /// Later than `earlier`, which may be null.
  StoredReview stored(const StoredReview* earlier) const;
};

/// Rounded as a stored review has it, so that a resumed search gives the very same ranking.
Matcher rounded_for_storing(const Matcher& matcher);

/// What a stored review is called, without the cost of reading its matchers.
std::string name_of_review(const StoredReview& stored);

}  // namespace hopscope
