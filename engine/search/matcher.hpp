#pragma once

#include "engine/search/batches.hpp"
#include "engine/search/pattern.hpp"

/// Finds sounds like some examples. docs/search.md explains the method.
namespace hopscope {

enum class Matching { tolerant, pearson };
template <>
struct EnumNames<Matching> {
  static constexpr std::array names{"tolerant", "pearson"};
};

struct Example {
  Signal signal;
  Box box;
};

/// A value that any number of threads can search with.
class Matcher {
 public:
  static constexpr std::size_t most_examples = 200;
  static constexpr float usual_threshold = 0.5F;

  /// One example, on rows that are evenly spaced in frequency.
  struct Model {
    Box box;
    double lowest_hz = 0;
    double row_hz = 0;
    double lead_s = 0;  ///< From the first sample of the pattern to the start of the box.
    Pattern pattern;
    std::vector<double> speeds;
  };
  /// All that it knows. With this, a search can be repeated without the examples' recordings.
  struct State {
    Matching matching = Matching::tolerant;
    Analysis analysis;
    double rate_hz = 0;
    int pool = 1;  ///< Frames to a column.
    std::vector<Model> models = {};
  };

  /// The power of two that gives these examples a picture with detail both ways.
  static int size_for(std::span<const Example> examples);

  /// The examples must have one rate, which the analysis is for. Throws UsageError for one that is too large or holds
  /// no sound, and Cancelled.
  Matcher(Backend& backend, std::span<const Example> examples, const Analysis& analysis, Matching matching,
          const std::stop_token& stop);

  explicit Matcher(State state) : state_(std::move(state)) {}
  const State& state() const { return state_; }

  /// Takes earlier matches in this recording, which has the examples' rate, as further examples and counter-examples.
  void learn(Backend& backend, const std::shared_ptr<const Recording>& recording, std::span<const Match> accepted,
             std::span<const Match> rejected, const std::stop_token& stop, const Progress& progress = {});

  /// It finds the best local matches whose middle lies in the range's time, and must not outlive the matcher. The
  /// signal may have any rate. Throws UsageError where that is too low for the examples.
  SignalSearch search_of(const Signal& signal, const Box& range, float threshold) const;

  /// Whether the axis holds all of its examples' bands.
  bool fits(const FrequencyAxis& axis) const;

 private:
  struct Fitted;

  /// How many rows this example is worth, at most.
  double rows_for(Backend& backend, const Signal& signal, const Box& box, const std::stop_token& stop) const;
  Model shape_of(const Box& box, const FrequencyAxis& axis, double most_rows) const;
  SearchPlan plan_for(const Signal& signal) const;
  Fitted with_patterns(const SearchPlan& plan, const Model& model) const;
  Fitted fitted_to(const SearchPlan& plan, const Model& model) const;
  /// The features of a model's size that start nearest to a sample, which is then set to where they do.
  Pattern cut_out(Backend& backend, const Signal& signal, const Model& model, double& sample,
                  const std::stop_token& stop) const;
  void add_matches(Backend& backend, const SearchPlan& plan, const SearchBatch& batch, const Buffer& power,
                   const Fitted& fitted, float threshold, std::vector<std::vector<Match>>& of_sections) const;

  State state_;
};

}  // namespace hopscope
