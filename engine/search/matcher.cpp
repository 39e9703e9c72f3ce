#include "engine/search/matcher.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "engine/base/limits.hpp"
#include "engine/dsp/fft_sizes.hpp"
#include "engine/dsp/rows.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/search/channels.hpp"
#include "engine/search/search_kernels.hpp"

namespace hopscope {
namespace {

/// Matches that are nearer than this share of their length are one event.
constexpr double same_event_share = 0.8;

/// The nearest size whose FFT is quick.
int quick_size_near(double wanted) {
  const std::int64_t size = std::clamp<std::int64_t>(std::llround(wanted), limits::min_size, limits::max_size);
  for (std::int64_t distance = 0;; ++distance) {
    if (is_quick_size(size + distance)) return static_cast<int>(size + distance);
    if (is_quick_size(size - distance)) return static_cast<int>(size - distance);
  }
}

/// A box is drawn around its sound, so what lies at its upper and lower edge is most often another. It counts less.
float gain_of_row(int row, int rows) {
  constexpr double edge_share = 0.08;
  const double from_edge = (std::min(row, rows - 1 - row) + 0.5) / rows;
  return static_cast<float>(std::sin(std::numbers::pi / 2 * std::min(1.0, from_edge / edge_share)));
}

double middle_s(const Match& match) { return (match.box.start_s + match.box.end_s) / 2; }

/// The best first: each takes the place of those that it overlaps. Returns them in order of time.
std::vector<Match> one_for_each_event(std::vector<Match> matches) {
  if (matches.empty()) return matches;
  const auto length_s = [](const Match& match) { return match.box.duration_s(); };
  const double longest_s = length_s(std::ranges::max(matches, {}, length_s));
  std::ranges::stable_sort(matches, std::greater(), &Match::score);
  std::multimap<double, Match> kept;
  for (const Match& match : matches) {
    const auto is_same_event = [&](const auto& other) {
      const Box& box = other.second.box;
      return std::abs(other.first - middle_s(match)) < same_event_share * std::min(length_s(match), box.duration_s()) &&
             box.low_hz <= match.box.high_hz && match.box.low_hz <= box.high_hz;
    };
    if (std::none_of(kept.lower_bound(middle_s(match) - longest_s), kept.upper_bound(middle_s(match) + longest_s),
                     is_same_event))
      kept.emplace(middle_s(match), match);
  }
  matches.clear();
  for (const auto& [middle, match] : kept) matches.push_back(match);
  return matches;
}

/// Adds the matches that a section answers for within the range's time, cut to its stretch and the signal's axis.
void add_own_matches(const std::vector<Match>& of_section, const Section& section, const SearchPlan& plan,
                     const Box& range, std::vector<Match>& matches) {
  const double rate_hz = plan.signal.rate_hz();
  const auto time_of = [&](std::int64_t column) {
    return section.sample_of(static_cast<double>(column), plan) / rate_hz;
  };
  const double from_s = std::max(range.start_s, time_of(section.own.begin));
  const double to_s = std::min(range.end_s, time_of(section.own.end));
  for (Match match : one_for_each_event(of_section)) {
    if (middle_s(match) < from_s || middle_s(match) >= to_s) continue;
    match.box.start_s = std::max(match.box.start_s, static_cast<double>(section.stretch.begin) / rate_hz);
    match.box.end_s = std::min(match.box.end_s, static_cast<double>(section.stretch.end) / rate_hz);
    match.box.high_hz = plan.signal.frequencies().clamp(match.box.high_hz);
    if (match.box.duration_s() > 0) matches.push_back(match);
  }
}

}  // namespace

/// A model at one signal's rate.
struct Matcher::Fitted {
  const Model* model = nullptr;
  std::vector<FeatureRow> rows = {};
  std::vector<float> weights = {};
  int length = 0;
  std::vector<float> patterns = {};

  /// The features of a batch.
  std::shared_ptr<Buffer> describe(Backend& backend, const SearchPlan& plan, const SearchBatch& batch,
                                   const Buffer& power) const {
    const FeatureJob job{
        plan.values, batch.columns, rows, weights, plan.uses_own_frames ? std::span<const Range>() : batch.blocks,
        length};
    auto plane = backend.allocate(rows.size() * job.pitch(), Buffer::Contents::undefined);
    backend.kernels<SearchKernels>().describe(job, power, *plane);
    return plane;
  }
};

SearchPlan Matcher::plan_for(const Signal& signal) const {
  SearchPlan plan{.signal = signal,
                  .analysis = state_.analysis,
                  .pool = state_.pool,
                  .uses_own_frames = state_.matching == Matching::pearson};
  const double ratio = signal.rate_hz() / state_.rate_hz;
  if (ratio != 1) {
    plan.analysis = state_.analysis.resized(quick_size_near(state_.analysis.size * ratio));
    plan.analysis.hop = std::max(1LL, std::llround(static_cast<double>(state_.analysis.hop) * ratio));
  }

  constexpr std::int64_t least_block_columns = 512;
  constexpr std::int64_t events_per_block = 8;
  for (const Model& model : state_.models) {
    const Fitted fitted = fitted_to(plan, model);
    plan.values = std::max(plan.values, fitted.rows.back().first_bin + fitted.rows.back().bins);
    plan.block_columns = std::max({plan.block_columns, least_block_columns, events_per_block * fitted.length});
    plan.spacing = std::max<std::int64_t>(plan.spacing, fitted.length + 2 * contrast::reach);
  }
  return plan;
}

/// Without its patterns.
Matcher::Fitted Matcher::fitted_to(const SearchPlan& plan, const Model& model) const {
  const double rate_hz = plan.signal.rate_hz();
  const double bin_hz = rate_hz / plan.analysis.fft_size();
  const double steps_ratio =
      static_cast<double>(state_.analysis.hop) / state_.rate_hz / (static_cast<double>(plan.analysis.hop) / rate_hz);
  Fitted fitted{.model = &model,
                .length = std::max(1, static_cast<int>(std::lround(model.pattern.length * steps_ratio)))};

  // A row is a triangle that reaches its neighbours' middles.
  constexpr double rounding = 1e-6;
  const double reach_bins = std::max(1.0, model.row_hz / bin_hz);
  const FrequencyAxis axis = plan.signal.frequencies();
  const int all_bins = plan.analysis.bins(axis);
  if (model.lowest_hz < axis.lowest_hz - rounding * bin_hz || (axis.is_complex && model.box.high_hz > axis.highest_hz))
    throw UsageError("It does not hold the example's frequencies.");
  for (int row = 0; row < model.pattern.rows; ++row) {
    const double middle = axis.bin_at(model.lowest_hz + row * model.row_hz, plan.analysis.fft_size());
    if (middle > all_bins - 1 + rounding) break;
    const BinRange bins = Range{std::llround(std::ceil(middle - reach_bins + rounding)),
                                std::llround(std::floor(middle + reach_bins - rounding)) + 1}
                              .within({0, all_bins});
    fitted.rows.push_back({static_cast<int>(bins.begin), static_cast<int>(bins.size()),
                           static_cast<int>(fitted.weights.size()), gain_of_row(row, model.pattern.rows)});
    for (auto bin = bins.begin; bin < bins.end; ++bin)
      fitted.weights.push_back(
          static_cast<float>((1 - std::abs(static_cast<double>(bin) - middle) / reach_bins) / reach_bins));
  }
  if (2 * std::ssize(fitted.rows) < model.pattern.rows)
    throw UsageError("Its sample rate is too low: most of the example's band lies above what it can hold.");
  return fitted;
}

Pattern Matcher::cut_out(Backend& backend, const Signal& signal, const Model& model, double& sample,
                         const std::stop_token& stop) const {
  const SearchPlan plan = plan_for(signal);
  const Fitted fitted = fitted_to(plan, model);
  const auto step = static_cast<double>(plan.step_samples());
  Pattern pattern{model.pattern.rows, model.pattern.length};
  pattern.cells.resize(static_cast<std::size_t>(pattern.rows) * pattern.length);

  const double wanted_sample = sample;
  const auto read_pattern = [&](const SearchBatch& batch, const Buffer& power, Backend& /*the same*/) {
    const Section& section = batch.sections.front();
    const std::int64_t first = std::clamp<std::int64_t>(
        std::llround((wanted_sample - section.sample_of(0, plan)) / step), 0, batch.columns - pattern.length);
    sample = section.sample_of(static_cast<double>(first), plan);
    const auto plane = fitted.describe(backend, plan, batch, power);
    for (std::int64_t row = 0; row < std::ssize(fitted.rows); ++row)
      plane->read(row * FeatureJob{.columns = batch.columns}.pitch() + first,
                  std::span(pattern.cells).subspan(row * pattern.length, pattern.length));
    return std::vector<Match>();
  };
  const auto middle = std::clamp<std::int64_t>(
      std::llround(sample + (pattern.length * step + state_.analysis.size) / 2), 0, signal.length - 1);
  search_channels(backend, {{plan, {middle, middle + 1}, read_pattern}}, {}, stop);
  return pattern;
}

void Matcher::learn(Backend& backend, const std::shared_ptr<const Recording>& recording,
                    std::span<const Match> accepted, std::span<const Match> rejected, const std::stop_token& stop,
                    const Progress& progress) {
  double done = 0;
  // Each is brought back to the example's speed.
  const auto patterns_like = [&](std::span<const Match> matches, int example, std::vector<Pattern> patterns) {
    const Model& model = state_.models[example];
    for (const Match& match : matches) {
      if (match.example != example) continue;
      double first_sample = (match.box.start_s - model.lead_s) * state_.rate_hz;
      const Pattern found =
          cut_out(backend, tuned_for(Signal::of(recording, match.channel), match.box), model, first_sample, stop);
      const auto undone = [&](double speed) {
        return found.at_speed(1 / speed, model.lowest_hz / model.row_hz).normalised();
      };
      patterns.push_back(
          undone(std::ranges::max(model.speeds, {}, [&](double speed) { return undone(speed).dot(model.pattern); })));
      progress.report(++done / static_cast<double>(accepted.size() + rejected.size()));
    }
    return patterns;
  };
  for (int example = 0; example < std::ssize(state_.models); ++example) {
    Pattern& pattern = state_.models[example].pattern;
    pattern = discriminate(patterns_like(accepted, example, {pattern}), patterns_like(rejected, example, {}));
  }
}

void Matcher::add_matches(Backend& backend, const SearchPlan& plan, const SearchBatch& batch, const Buffer& power,
                          const Fitted& fitted, float threshold, std::vector<std::vector<Match>>& of_sections) const {
  // A sound at the very end of a recording still fits. Those just outside a section's own columns are needed to know
  // which is an event's best.
  const bool is_plain = state_.matching == Matching::pearson;
  const std::int64_t overhang = is_plain ? 0 : fitted.length / 4 + 1;
  std::vector<Range> positions;
  std::vector<std::size_t> sections;
  for (std::size_t index = 0; index < batch.sections.size(); ++index) {
    const Section& section = batch.sections[index];
    const Range among =
        Range{section.columns.begin - overhang, section.columns.end + overhang - fitted.length + 1}.within(
            {section.own.begin - 3 * plan.spacing, section.own.end + 2 * plan.spacing});
    if (among.empty()) continue;
    positions.push_back(among);
    sections.push_back(index);
  }

  const CorrelationJob job{.columns = batch.columns,
                           .pitch = FeatureJob{.columns = batch.columns}.pitch(),
                           .rows = static_cast<int>(fitted.rows.size()),
                           .length = fitted.length,
                           .patterns = fitted.patterns,
                           .positions = positions,
                           .least_spread_db = is_plain ? 0.05F : 0.5F,
                           .threshold = threshold,
                           .radius = std::max(1, fitted.length / 4)};
  const Model& model = *fitted.model;
  std::size_t place = 0;
  for (const ScorePeak& peak :
       backend.kernels<SearchKernels>().correlate(job, *fitted.describe(backend, plan, batch, power))) {
    while (peak.position >= positions[place].end) ++place;
    const double column = peak.position + (is_plain ? 0.0 : peak.offset);
    const double start_s =
        batch.sections[sections[place]].sample_of(column, plan) / plan.signal.rate_hz() + model.lead_s;
    of_sections[sections[place]].push_back(
        {.box = {start_s, start_s + model.box.duration_s(), model.box.low_hz, model.box.high_hz},
         .score = peak.score,
         .example = static_cast<int>(&model - state_.models.data())});
  }
}

/// A pattern for each of the model's speeds, laid out as a CorrelationJob takes them.
Matcher::Fitted Matcher::with_patterns(const SearchPlan& plan, const Model& model) const {
  Fitted fitted = fitted_to(plan, model);
  const std::size_t padded_length = CorrelationJob{.length = fitted.length}.padded_length();
  for (const double speed : model.speeds) {
    const Pattern whole = speed == 1 ? model.pattern : model.pattern.at_speed(speed, model.lowest_hz / model.row_hz);
    const Pattern pattern = whole.resized(static_cast<int>(fitted.rows.size()), fitted.length).normalised();
    for (auto row = pattern.cells.begin(); row != pattern.cells.end(); row += pattern.length) {
      fitted.patterns.insert(fitted.patterns.end(), row, row + pattern.length);
      fitted.patterns.resize(fitted.patterns.size() + padded_length - pattern.length);
    }
  }
  const std::size_t in_whole_groups = ceil_div(std::ssize(model.speeds), CorrelationJob::group) * CorrelationJob::group;
  fitted.patterns.resize(in_whole_groups * fitted.rows.size() * padded_length);
  return fitted;
}

SignalSearch Matcher::search_of(const Signal& signal, const Box& range, float threshold) const {
  const SearchPlan plan = plan_for(signal);
  const auto all_fitted = std::make_shared<std::vector<Fitted>>();
  for (const Model& model : state_.models) all_fitted->push_back(with_patterns(plan, model));

  const auto find_in = [=, this](const SearchBatch& batch, const Buffer& power, Backend& backend) {
    std::vector<std::vector<Match>> of_sections(batch.sections.size());
    for (const Fitted& fitted : *all_fitted) add_matches(backend, plan, batch, power, fitted, threshold, of_sections);
    std::vector<Match> matches;
    for (std::size_t index = 0; index < of_sections.size(); ++index)
      add_own_matches(of_sections[index], batch.sections[index], plan, range, matches);
    return matches;
  };
  return {plan, signal.samples_between(range.start_s, range.end_s), find_in, static_cast<double>(state_.models.size())};
}

bool Matcher::fits(const FrequencyAxis& axis) const {
  return std::ranges::all_of(state_.models, [&](const Model& model) {
    return model.lowest_hz >= axis.lowest_hz && model.box.high_hz <= axis.highest_hz;
  });
}

}  // namespace hopscope
