#pragma once

#include "engine/audio/input.hpp"
#include "engine/search/detector.hpp"
#include "engine/search/matcher.hpp"

namespace hopscope {

/// A search of one input, with what the user has said about its matches. Times are the input's.
struct Review {
  struct Verdict {
    Match match;
    bool is_accepted = false;
  };

  std::uint64_t id = 0;
  std::string name;  ///< For the labels that accepted matches become.
  Channel channel;
  std::vector<Box> examples;  ///< None for a detector.
  Matching matching = Matching::tolerant;
  std::optional<Detector> detector;
  std::vector<Verdict> verdicts;

  bool is_same_search(const Review& other) const {
    return channel == other.channel && examples == other.examples && matching == other.matching &&
           detector == other.detector;
  }
};

/// An input's reviews, in the user's data folder: a file for each, so that two windows need no lock. Times are stored
/// with their file, and so outlast closed gaps and further files.
constexpr int review_version = 1;
/// The latest first. Those that cannot be read add a warning.
std::vector<Review> load_reviews(const Input& input, Warnings& warnings);
/// Throws FileError.
void save_review(const Input& input, const Review& review);

}  // namespace hopscope
