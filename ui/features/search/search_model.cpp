#include "ui/features/search/search_model.hpp"

#include <algorithm>

#include "engine/api/search.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/search/review_matchers.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {
namespace {

constexpr double deliver_every_ms = 200;
constexpr int store_after_ms = 400;
constexpr double longest_preview_samples = 1 << 26;

std::vector<SharedLabel> verdicts_of(SearchId search, const LabelList& labels) {
  std::vector<SharedLabel> verdicts;
  for (const auto& [id, label] : labels.entries) {
    if (label->search == search && label->verdict != Verdict::none) verdicts.push_back(label);
  }
  return verdicts;
}

/// A time of the input, counted from the start of the file that it lies in.
double file_seconds(const Input& input, double seconds) { return seconds - file_at(input, seconds).start_s; }

/// Gathers a search's hits on its thread, and hands them over a few times a second, so that the window is not flooded.
class HitCourier {
 public:
  explicit HitCourier(std::function<void(std::vector<Match>)> deliver) : deliver_(std::move(deliver)) {}

  void add(const std::vector<Match>& hits) { waiting_.insert(waiting_.end(), hits.begin(), hits.end()); }
  void deliver_if_due() {
    if (waiting_.empty() || clock_.elapsed_ms() < due_ms_) return;
    due_ms_ = clock_.elapsed_ms() + deliver_every_ms;
    deliver_(take_rest());
  }
  std::vector<Match> take_rest() { return std::exchange(waiting_, {}); }

 private:
  std::function<void(std::vector<Match>)> deliver_;
  std::vector<Match> waiting_;
  Stopwatch clock_;
  double due_ms_ = 0;
};

/// Through all of the input. Hits go to `receive` on the GUI thread as they come, and the last ones are returned.
std::vector<Match> search_and_deliver(const Review& review, const Input& input, Engine& engine, const JobControl& job,
                                      const std::function<void(const std::vector<Match>&)>& receive) {
  HitCourier courier([&](std::vector<Match> hits) { job.post([receive, hits = std::move(hits)] { receive(hits); }); });
  const Progress progress([&](double fraction) {
    job.progress.report(fraction);
    courier.deliver_if_due();
  });
  const auto gather = [&](const std::vector<Match>& hits) { courier.add(hits); };
  api::search_for_review(review, input, {.end_s = input.recording->duration_s()}, gather, {engine, job.stop, progress});
  return courier.take_rest();
}

}  // namespace

SearchModel::SearchModel(const Workspace& workspace, const LabelStore& labels, Labelling& labelling,
                         Activities& activities, Messages& messages, Engine& engine)
    : workspace_(workspace),
      labels_(labels),
      labelling_(labelling),
      messages_(messages),
      engine_(engine),
      searching_(activities, tr("Searching"), Priority::background),
      previewing_(activities, tr("Detecting"), Priority::ordinary) {
  workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { follow_input(); });
  connect(&labels, &LabelStore::changed, this, &SearchModel::follow_labels);
  storing_.setSingleShot(true);
  storing_.setInterval(store_after_ms);
  connect(&storing_, &QTimer::timeout, this, &SearchModel::store_review);
}

SearchModel::~SearchModel() {
  disconnect();
  store_review();
}

void SearchModel::follow_input() {
  const auto recording = workspace_.state().side().recording();
  if (recording && recording_.lock() == recording) return;
  recording_ = recording;
  store_review();
  searching_.cancel();
  previewing_.cancel();
  preview_.reset();

  // The same files, opened again.
  const InputSpec spec_before = std::exchange(spec_, recording ? workspace_.state().side().input->spec : InputSpec());
  const bool has_same_files = (document_ && document_ == labels_.document()) || spec_.has_other_gaps_than(spec_before);
  if (review_ && has_same_files) return open(*review_);
  review_.reset();
  verdicts_.reset();
  hits_ = HitList();
  filter();
}

void SearchModel::follow_labels() {
  if (!verdicts_ || recording_.lock() != workspace_.state().side().recording()) return;
  document_ = labels_.document();

  bool changes_marks = false;
  for (const LabelChange& change : verdicts_->follow(labels_.all_labels())) {
    for (const SharedLabel& label : {change.before, change.after}) {
      const auto hit = label ? verdicts_->hit_of(matches(), {change.id, label}) : std::nullopt;
      if (!hit) continue;
      last_judged_hit_ = static_cast<int>(*hit);
      hits_.set_marked(*hit, verdict_of(*last_judged_hit_) != Verdict::rejected);
      changes_marks = changes_marks || label->verdict == Verdict::rejected;
    }
  }
  if (changes_marks) Q_EMIT changed();
  Q_EMIT judged();
}

std::vector<SearchModel::ReviewSummary> SearchModel::stored_reviews() const {
  const LabelSnapshot labels = labels_.all_labels();
  std::vector<StoredReview> reviews = labels->reviews;
  std::ranges::sort(reviews, std::greater(), &StoredReview::revision);
  std::map<SearchId, int> counts;
  for (const auto& [id, label] : labels->entries) {
    if (label->verdict != Verdict::none) ++counts[label->search];
  }

  std::vector<ReviewSummary> summaries;
  summaries.reserve(reviews.size());
  for (const StoredReview& review : reviews)
    summaries.push_back({review.id, name_of_review(review), counts[review.id]});
  return summaries;
}

void SearchModel::start(Review review) {
  store_review();
  const LabelSnapshot labels = labels_.all_labels();
  for (const StoredReview& stored : labels->reviews) {
    if (const auto earlier = Review::from(stored); earlier && earlier->is_same_search(review)) return open(*earlier);
  }

  review.id = review.id_of_search();
  review.names.resize(std::max<std::size_t>(1, review.examples.size()));
  std::ranges::replace(review.names, std::string(),
                       (review.detector ? "event " : "call ") + std::to_string(labels->reviews.size() + 1));
  open(std::move(review));
}

void SearchModel::resume(SearchId id) {
  store_review();
  const LabelSnapshot labels = labels_.all_labels();
  const StoredReview* const stored = labels->find_review(id);
  const auto review = stored != nullptr ? Review::from(*stored) : std::nullopt;
  if (!review) return messages_.warn(tr("This review is damaged, and cannot be resumed. Its verdicts are kept."));
  open(*review);
}

void SearchModel::open(Review review) {
  if (!review.threshold)
    review.threshold = review.detector ? static_cast<float>(review.detector->snr_db) : Matcher::usual_threshold;
  review_ = std::move(review);
  document_ = labels_.document();
  verdicts_.emplace(workspace_.state().side().input, *review_);
  verdicts_->follow(labels_.all_labels());
  run(Learning::none);
}

void SearchModel::run(Learning learning) {
  if (!review_) return;
  searching_.cancel();
  hits_ = HitList(review_->detector ? static_cast<float>(review_->detector->snr_db) : lowest_kept_score);
  place_ = 0;
  const bool learns = learning == Learning::from_verdicts;
  if (learns) review_->place.reset();

  // These two run on the GUI thread, while the work goes on.
  const auto take_matchers = [this, learns](const Review& prepared) {
    const bool is_first_matcher = !review_->matcher;
    if (is_first_matcher || learns) note_change();
    review_->matcher = prepared.matcher;
    review_->taught_matcher = prepared.taught_matcher;
  };
  const auto receive = [this](const std::vector<Match>& more) {
    hits_.add(more);
    filter();
  };
  const auto work = [take_matchers, receive, learns, wanted = *review_, input = workspace_.state().side().input,
                     labels = labels_.all_labels(), &engine = engine_](const JobControl& job) {
    Review review = wanted;
    if (!review.detector) {
      Backend& cpu = *engine.cpu();
      if (!review.matcher) review.matcher = make_matcher(review, *input, cpu, job.stop);
      if (learns) review.taught_matcher = teach_matcher(review, *input, verdicts_of(review.id, *labels), cpu, job.stop);
      job.post([take_matchers, review] { take_matchers(review); });
    }

    return search_and_deliver(review, *input, engine, job, receive);
  };
  searching_.run(work, receive, [this](const std::exception_ptr& error) {
    messages_.warn(is_cancellation(error) ? tr("The search was stopped, so later hits are missing.")
                                          : sentence_for(error));
    filter();
  });
  filter();
  Q_EMIT started();
}

void SearchModel::filter() {
  std::vector<std::size_t> rejected;
  if (verdicts_ && verdicts_->count_of(Verdict::rejected) > 0) {
    for (const auto& [id, verdict] : verdicts_->verdicts()) {
      const auto hit =
          verdict.label->verdict == Verdict::rejected ? verdicts_->hit_of(matches(), verdict) : std::nullopt;
      if (hit) rejected.push_back(*hit);
    }
  }
  const auto recording = recording_.lock();
  hits_.show({.threshold = threshold(),
              .best_of_each_file = review_ ? review_->best_of_each_file : 0,
              .timeline = dynamic_cast<const Timeline*>(recording.get()),
              .keeps_order_of_time = review_ && review_->detector},
             rejected);
  find_place();
  Q_EMIT changed();
}

/// The hit that the user has moved to stays current when others arrive or go.
void SearchModel::find_place() {
  constexpr double same_start_s = 0.02;
  constexpr float same_score = 0.05F;
  const int place_before = place_;
  place_ = std::max(0, std::min(place_, static_cast<int>(shown().size()) - 1));
  if (review_ && review_->place) {
    const Input& input = *workspace_.state().side().input;
    const auto [file_s, score] = *review_->place;
    float least_distance = same_score * std::max(1.0F, score);
    for (int place = 0; place < std::ssize(shown()) && least_distance > 0; ++place) {
      const Match& match = matches()[shown()[place]];
      const float distance = std::abs(match.score - score);
      if (distance >= least_distance || std::abs(file_seconds(input, match.box.start_s) - file_s) > same_start_s)
        continue;
      least_distance = distance;
      place_ = place;
    }
  }
  if (place_ != place_before) Q_EMIT moved();
}

std::optional<int> SearchModel::current_hit() const {
  return place_ < std::ssize(shown()) ? std::optional(shown()[place_]) : std::nullopt;
}

void SearchModel::move_to(int place) {
  place_ = std::max(0, std::min(place, static_cast<int>(shown().size()) - 1));
  if (const auto hit = current_hit()) {
    const Match& match = matches()[*hit];
    review_->place = {file_seconds(*workspace_.state().side().input, match.box.start_s), match.score};
    note_change();
  }
  Q_EMIT moved();
}

std::pair<float, float> SearchModel::score_range() const {
  const bool is_in_db = review_ && review_->detector;
  return {hits_.lowest_score(), is_in_db ? std::max(hits_.lowest_score() + 10, hits_.best_score()) : 1};
}

void SearchModel::set_threshold(float threshold) {
  if (!review_ || std::exchange(review_->threshold, threshold) == threshold) return;
  note_change();
  filter();
}

void SearchModel::set_best_of_each_file(int count) {
  if (!review_ || std::exchange(review_->best_of_each_file, count) == count) return;
  note_change();
  filter();
}

double SearchModel::longest_preview_s() const { return longest_preview_samples / workspace_.state().rate_hz(); }

void SearchModel::preview(const std::optional<Detector>& detector) {
  const ViewState& state = workspace_.state();
  if (!detector || !state.has_input()) {
    previewing_.cancel();
    preview_.reset();
    Q_EMIT changed();
    return;
  }
  Box range = state.view;
  range.end_s = std::min(range.end_s, range.start_s + longest_preview_s());
  Detector with_short_ones = *detector;
  with_short_ones.keeps_short_events = true;
  const auto work = [review = Review{.channel = state.signal().channel, .detector = with_short_ones}, range,
                     input = state.side().input, &engine = engine_](const JobControl& job) {
    std::vector<Box> boxes;
    const auto keep = [&](const std::vector<Match>& events) {
      std::ranges::transform(events, std::back_inserter(boxes), &Match::box);
    };
    api::search_for_review(review, *input, range, keep, job.on(engine));
    return boxes;
  };
  previewing_.run(work, [this, shortest_s = detector->shortest_s](std::vector<Box> boxes) {
    too_short_ = std::erase_if(boxes, [&](const Box& box) { return box.duration_s() < shortest_s; });
    preview_ = std::move(boxes);
    Q_EMIT changed();
  });
}

std::size_t SearchModel::current_example() const {
  const auto hit = current_hit();
  return hit ? matches()[*hit].example : 0;
}

std::string SearchModel::name() const { return review_ ? review_->names.at(current_example()) : ""; }

/// Examples that share a name are of one kind, and so keep sharing it.
void SearchModel::rename(const std::string& new_name) {
  if (!review_ || new_name.empty() || new_name == name()) return;
  std::ranges::replace(review_->names, name(), new_name);
  note_change();
  Q_EMIT judged();
}

Verdict SearchModel::verdict_of(int hit) const {
  if (const LabelEntry* verdict = verdicts_->verdict_on(matches(), hit)) return verdict->label->verdict;
  return verdicts_->is_labelled_example(matches()[hit]) ? Verdict::accepted : Verdict::none;
}

std::string SearchModel::name_of_hit(int hit) const {
  const LabelEntry* const verdict = verdicts_->verdict_on(matches(), hit);
  return verdict != nullptr ? verdict->label->text : review_->names.at(matches()[hit].example);
}

Gallery::Tile SearchModel::tile_at(int place) const {
  const Match& match = matches()[shown()[place]];
  const bool is_in_db = review_.value().detector.has_value();
  return {match, verdict_of(shown()[place]),
          QString::number(match.score, 'f', is_in_db ? 0 : 2) + (is_in_db ? " dB" : "")};
}

QString SearchModel::empty_text() const {
  if (!review_) return tr("Drag a box around a sound, and click Find.");
  return is_searching() ? tr("Searching…") : tr("Nothing reaches the threshold.");
}

void SearchModel::judge_places(Range places, Verdict verdict) {
  judge({shown().begin() + places.begin, shown().begin() + places.end}, verdict);
}

void SearchModel::accept_shown() {
  std::vector<int> open = shown();
  std::erase_if(open, [this](int hit) { return verdict_of(hit) != Verdict::none; });
  judge(open, Verdict::accepted);
}

void SearchModel::judge(const std::vector<int>& hits, Verdict verdict, const std::optional<std::string>& name) {
  Edit edit;
  for (const int hit : hits) {
    if (!name && verdict == verdict_of(hit)) continue;  // Its label may have been renamed.
    Edit own = verdicts_->judging(matches(), hit, verdict, name.value_or(review_->names.at(matches()[hit].example)));
    if (!own.columns_after.extra.empty()) edit.columns_after = own.columns_after;
    std::ranges::move(own.labels, std::back_inserter(edit.labels));
  }
  if (edit.empty()) return;
  if (labels_.all_labels()->find_review(review_->id) == nullptr) edit.reviews = {review_->stored(nullptr)};
  labelling_.apply(edit);
}

void SearchModel::undo() {
  last_judged_hit_.reset();
  labelling_.undo();
  const auto place = last_judged_hit_ ? std::ranges::find(shown(), *last_judged_hit_) : shown().end();
  if (place != shown().end()) move_to(static_cast<int>(place - shown().begin()));
}

void SearchModel::note_change() {
  has_unstored_changes_ = true;
  storing_.start();
}

/// A search that has had no verdict leaves no trace.
void SearchModel::store_review() {
  if (!std::exchange(has_unstored_changes_, false) || !review_ || !document_) return;
  const LabelSnapshot labels = document_->document().labels();
  if (const StoredReview* earlier = labels->find_review(review_->id))
    document_->apply({.reviews = {review_->stored(earlier)}});
}

}  // namespace hopscope
