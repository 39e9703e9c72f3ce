#include "ui/model/search_model.hpp"

#include <numeric>

#include "engine/base/stopwatch.hpp"
#include "engine/document/label_places.hpp"
#include "engine/search/channels.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

/// Noise alone seldom scores more.
constexpr float lowest_kept_score = 0.2F;
constexpr std::size_t most_matches = 400'000;
constexpr double deliver_every_ms = 200;
constexpr double longest_preview_samples = 1 << 26;

bool is_same_place(const Box& a, const Box& b) { return std::abs(a.start_s - b.start_s) < a.duration_s() / 2; }

void search(const Review& review, bool learns, const std::shared_ptr<const Recording>& recording, Engine& engine,
            const MatchListener& found, const JobControl& job) {
  // A mix or a difference of channels is searched as it is shown.
  const Signal signal = Signal::of(recording, review.channel);
  const auto channels = (review.channel.is_single() ? ChannelChoice() : review.channel).searched(recording->channels());
  const auto search_with = [&](const SignalSearch& one) {
    search_channels(engine.runner(), recording, channels, {.end_s = signal.duration_s()}, one, found, job.progress);
  };
  if (review.detector) {
    return search_with(
        [&](Backend& backend, const Signal& own, const Box& range, const MatchListener& each, const Progress& step) {
          review.detector->search(backend, own, range, each, job.stop, step);
        });
  }

  Backend& cpu = *engine.cpu();
  std::vector<Example> examples;
  for (const Box& box : review.examples) examples.push_back({signal, box});
  Matcher matcher(cpu, examples, {.size = Matcher::size_for(examples)}, review.matching, job.stop);
  if (learns) {
    constexpr std::size_t most_of_a_kind = 200;  // The latest.
    std::vector<Match> accepted;
    std::vector<Match> rejected;
    for (auto verdict = review.verdicts.rbegin(); verdict != review.verdicts.rend(); ++verdict) {
      std::vector<Match>& kind = verdict->is_accepted ? accepted : rejected;
      if (kind.size() < most_of_a_kind) kind.push_back(verdict->match);
    }
    matcher.learn(cpu, signal, accepted, rejected, job.stop);
  }
  search_with(
      [&](Backend& backend, const Signal& own, const Box& range, const MatchListener& each, const Progress& step) {
        matcher.search(backend, own, range, lowest_kept_score, each, job.stop, step);
      });
}

}  // namespace

SearchModel::SearchModel(const Workspace& workspace, const LabelStore& labels, Labelling& labelling,
                         Activities& activities, Messages& messages, Engine& engine, bool keeps_reviews)
    : workspace_(workspace),
      labels_(labels),
      labelling_(labelling),
      messages_(messages),
      engine_(engine),
      keeps_reviews_(keeps_reviews),
      searching_(activities, tr("Searching"), Priority::background),
      previewing_(activities, tr("Detecting"), Priority::ordinary),
      storing_(activities, {}, Priority::ordinary, Task::Order::all_in_turn) {
  workspace.on_change(Aspect::recording | Aspect::arrangement, this, [this] { follow_input(); });
  connect(&labels, &LabelStore::changed, this, [this] {
    label_starts_s_.reset();
    if (review_) Q_EMIT judged();
  });
}

void SearchModel::follow_input() {
  const auto input = workspace_.state().side().input;
  const auto recording = workspace_.state().side().recording();
  if (recording && recording_.lock() == recording) return;
  recording_ = recording;
  searching_.cancel();
  previewing_.cancel();
  review_.reset();
  preview_.reset();
  stored_.clear();
  matches_.clear();
  best_first_.clear();
  undo_.clear();
  filter();
  if (!input || !keeps_reviews_ || !LabelPlaces::exist_for(input->spec)) return;

  const auto load = [input](const JobControl&) {
    Warnings warnings;
    std::vector<Review> reviews = load_reviews(*input, warnings);
    return std::pair(std::move(reviews), std::move(warnings));
  };
  storing_.run(load, [this, wanted = recording_](const std::pair<std::vector<Review>, Warnings>& loaded) {
    if (wanted.lock() != recording_.lock()) return;
    stored_.insert(stored_.end(), loaded.first.begin(), loaded.first.end());
    messages_.warn(loaded.second);
  });
}

void SearchModel::start(Review review) {
  const auto earlier = std::ranges::find_if(stored_, [&](const Review& one) { return one.is_same_search(review); });
  if (earlier != stored_.end()) review = *earlier;
  if (review.id == 0) review.id = static_cast<std::uint64_t>(random_label_id());
  if (review.name.empty()) review.name = (review.detector ? "event " : "call ") + std::to_string(stored_.size() + 1);
  review_ = std::move(review);
  undo_.clear();
  threshold_ = review_->detector ? 0 : Matcher::usual_threshold;
  run(false);
}

void SearchModel::run(bool learns) {
  if (!review_) return;
  searching_.cancel();
  matches_.clear();
  best_first_.clear();
  lowest_kept_ = review_->detector ? static_cast<float>(review_->detector->snr_db) : lowest_kept_score;
  threshold_ = std::max(threshold_, lowest_kept_);
  Review review = *review_;
  std::erase_if(review.verdicts, [&](const Review::Verdict& one) { return verdict_of(one.match) == Verdict::open; });

  const auto work = [this, review, learns, recording = recording_.lock(), &engine = engine_](const JobControl& job) {
    const Stopwatch stopwatch;
    double next_ms = 0;

    std::vector<Match> waiting;
    const Progress delivering([&](double fraction) {
      job.progress.report(fraction);
      if (waiting.empty() || stopwatch.elapsed_ms() < next_ms) return;
      next_ms = stopwatch.elapsed_ms() + deliver_every_ms;
      job.post([this, more = std::exchange(waiting, {})] { receive(more); });
    });
    const auto gather = [&](const std::vector<Match>& matches) {
      waiting.insert(waiting.end(), matches.begin(), matches.end());
    };
    search(review, learns, recording, engine, gather, {job.stop, delivering, job.post});
    return waiting;
  };
  searching_.run(
      work, [this](const std::vector<Match>& rest) { receive(rest); },
      [this](const std::exception_ptr& error) {
        messages_.warn(is_cancellation(error) ? tr("The search was stopped, so later hits are missing.")
                                              : sentence_for(error));
        filter();
      });
  filter();
  Q_EMIT started();
}

void SearchModel::receive(const std::vector<Match>& more) {
  std::size_t sorted = matches_.size();
  std::ranges::copy_if(more, std::back_inserter(matches_),
                       [this](const Match& match) { return match.score >= lowest_kept_; });
  if (sorted > most_matches) {
    lowest_kept_ = matches_[best_first_[most_matches / 2]].score;
    std::erase_if(matches_, [this](const Match& match) { return match.score <= lowest_kept_; });
    sorted = 0;
  }

  const auto is_better = [this](int a, int b) { return matches_[a].score > matches_[b].score; };
  best_first_.resize(matches_.size());
  const auto first_new = best_first_.begin() + static_cast<std::ptrdiff_t>(sorted);
  std::iota(first_new, best_first_.end(), sorted);
  std::stable_sort(first_new, best_first_.end(), is_better);
  std::inplace_merge(best_first_.begin(), first_new, best_first_.end(), is_better);
  filter();
}

void SearchModel::filter() {
  const auto recording = recording_.lock();
  const auto* const timeline = dynamic_cast<const Timeline*>(recording.get());
  std::vector<int> counts(timeline != nullptr ? timeline->segments().size() : 1);
  std::vector<bool> is_shown(matches_.size());
  shown_.clear();
  for (const int index : best_first_) {
    const Match& match = matches_[index];
    if (match.score < threshold_) break;
    if (best_of_each_file_ > 0 &&
        ++counts[timeline != nullptr ? timeline->segment_near(match.box.start_s) : 0] > best_of_each_file_)
      continue;
    shown_.push_back(index);
    is_shown[index] = true;
  }

  marks_.clear();
  for (std::size_t index = 0; index < matches_.size(); ++index) {
    if (is_shown[index]) marks_.push_back(matches_[index].box);
  }
  if (review_ && review_->detector) std::ranges::sort(shown_);
  Q_EMIT changed();
}

std::pair<float, float> SearchModel::score_range() const {
  const bool is_in_db = review_ && review_->detector;
  return {lowest_kept_,
          is_in_db ? std::max(lowest_kept_ + 10, best_first_.empty() ? 0 : matches_[best_first_.front()].score) : 1};
}

void SearchModel::set_threshold(float threshold) {
  if (std::exchange(threshold_, threshold) != threshold) filter();
}

void SearchModel::set_best_of_each_file(int count) {
  best_of_each_file_ = count;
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
  const auto work = [detector, range, signal = state.signal(), cpu = engine_.cpu()](const JobControl& job) {
    std::vector<Box> boxes;
    const auto keep = [&](const std::vector<Match>& events) {
      std::ranges::transform(events, std::back_inserter(boxes), &Match::box);
    };
    detector->search(*cpu, signal, range, keep, job.stop, job.progress);
    return boxes;
  };
  previewing_.run(work, [this](std::vector<Box> boxes) {
    preview_ = std::move(boxes);
    Q_EMIT changed();
  });
}

const Review::Verdict* SearchModel::stored_verdict(const Match& match) const {
  if (!review_) return nullptr;
  const auto found = std::ranges::find_if(
      review_->verdicts, [&](const Review::Verdict& one) { return is_same_place(match.box, one.match.box); });
  return found == review_->verdicts.end() ? nullptr : &*found;
}

bool SearchModel::is_labelled(const Box& box) const {
  if (!label_starts_s_) {
    label_starts_s_.emplace();
    for (const LabelEntry& entry : labels_.labels()->entries) label_starts_s_->push_back(entry.label->start_s);
    std::ranges::sort(*label_starts_s_);
  }
  const auto first = std::ranges::upper_bound(*label_starts_s_, box.start_s - box.duration_s() / 2);
  return first != label_starts_s_->end() && *first < box.start_s + box.duration_s() / 2;
}

/// Deleting an accepted match's label, or undoing it, takes the verdict back.
SearchModel::Verdict SearchModel::verdict_of(const Match& match) const {
  const Review::Verdict* verdict = stored_verdict(match);
  if (verdict == nullptr) return Verdict::open;
  if (!verdict->is_accepted) return Verdict::rejected;
  return labels_.document() == nullptr || is_labelled(verdict->match.box) ? Verdict::accepted : Verdict::open;
}

void SearchModel::judge(const Match& match, Verdict verdict) {
  if (!review_ || verdict_of(match) == verdict) return;
  undo_.emplace_back(match, verdict_of(match));
  set_verdict(match, verdict);
}

std::optional<Match> SearchModel::undo() {
  if (undo_.empty()) return std::nullopt;
  const auto [match, verdict] = undo_.back();
  undo_.pop_back();
  set_verdict(match, verdict);
  return match;
}

/// It adds no label where one of this name is already, and removes only those that it made.
void SearchModel::set_verdict(const Match& match, Verdict verdict) {
  const LabelSnapshot labels = labels_.labels();
  Edit edit;
  if (const Review::Verdict* before = stored_verdict(match)) {
    const auto was_made = [&](const LabelEntry& entry) {
      return entry.label->extra.contains("score") && std::abs(entry.label->start_s - before->match.box.start_s) < 1e-6;
    };
    if (const auto made = std::ranges::find_if(labels->entries, was_made);
        made != labels->entries.end() && before->is_accepted)
      edit = Edit::removing(*labels, made->id);
    review_->verdicts.erase(review_->verdicts.begin() + (before - review_->verdicts.data()));
  }

  const Box& box = match.box;
  const auto is_there = [&](const LabelEntry& entry) {
    return entry.label->text == review_->name && is_same_place(box, entry.label->box(0));
  };
  if (verdict == Verdict::accepted && std::ranges::none_of(labels->entries, is_there)) {
    edit = Edit::adding(random_label_id(), {box.start_s,
                                            box.end_s,
                                            box.low_hz,
                                            box.high_hz,
                                            review_->name,
                                            match.channel.number(),
                                            0,
                                            {{"score", QString::number(match.score, 'f', 3).toStdString()}}});
    edit.columns_after.extra = {"score"};
  }
  if (verdict != Verdict::open) review_->verdicts.push_back({match, verdict == Verdict::accepted});
  if (!edit.empty()) labelling_.apply(edit);
  store();
  Q_EMIT judged();
}

void SearchModel::rename(const std::string& name) {
  if (!review_ || name.empty() || name == review_->name) return;
  Edit edit;
  for (const auto& [id, label] : labels_.labels()->entries) {
    if (label->text != review_->name || !label->extra.contains("score") || stored_verdict({label->box(0)}) == nullptr)
      continue;
    Label renamed = *label;
    renamed.text = name;
    edit.labels.push_back({.id = id, .before = label, .after = std::make_shared<const Label>(std::move(renamed))});
  }
  review_->name = name;
  if (!edit.empty()) labelling_.apply(edit);
  store();
}

void SearchModel::store() {
  std::erase_if(stored_, [this](const Review& one) { return one.id == review_->id; });
  stored_.insert(stored_.begin(), *review_);
  const auto input = workspace_.state().side().input;
  if (!keeps_reviews_ || !LabelPlaces::exist_for(input->spec)) return;
  const auto save = [input, review = *review_](const JobControl&) {
    save_review(*input, review);
    return true;
  };
  storing_.run(
      save, [](bool) {},
      [this](const std::exception_ptr& error) {
        messages_.warn(tr("The review is not saved. %1").arg(sentence_for(error)));
      });
}

}  // namespace hopscope
