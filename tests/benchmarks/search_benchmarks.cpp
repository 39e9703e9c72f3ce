// Searching, and reviewing many hits.

#include <QScrollBar>

#include "engine/base/stopwatch.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/document/timeline_store.hpp"
#include "engine/opening/opening.hpp"
#include "engine/search/channels.hpp"
#include "tests/benchmarks/session.hpp"
#include "tests/support/folder.hpp"
#include "ui/features/search/hit_grid.hpp"

namespace hopscope::bench {
namespace {

/// 64 bins by 64 frames, at size 512 and hop 256. It has lines, which take the most rows and so the most time.
Matcher usual_matcher() {
  const SynthSpec lines{{{4000, -20}, {5000, -20}, {6000, -20}, {7000, -20}, {8000, -20}}, {}, -60, {}, 48000, 6};
  const Example example{test::signal_of(lines), {5, 5 + 64 * 256 / 48000.0, 3000, 8906.25}};
  return {*make_cpu_backend(), {&example, 1}, {.size = 512, .hop = 256}, Matching::tolerant, {}};
}

void search_all(const Matcher& matcher, Backend& backend, const Signal& signal) {
  const SignalSearch search = matcher.search_of(signal, {0, signal.duration_s()}, Matcher::usual_threshold);
  const auto ignore = [](const std::vector<Match>&) {};
  search_channels(backend, {search}, ignore, {});
}

void time_resident(benchmark::State& state, bool on_gpu) {
  const auto backend = on_gpu ? gpu_for(state) : make_cpu_backend();
  if (!backend) return;
  const Signal signal = noise_signal(hour_samples);
  const Matcher matcher = usual_matcher();
  for (int warm_up = 0; warm_up < (on_gpu ? 3 : 0); ++warm_up) search_all(matcher, *backend, signal);
  measure(state, [&] { search_all(matcher, *backend, signal); });
  state.counters.insert({{"samples", static_cast<double>(hour_samples)}, {"size", 512}, {"hop", 256}});
}

void time_archive(benchmark::State& state, bool on_gpu) {
  const auto backend = on_gpu ? gpu_for(state) : make_cpu_backend();
  if (!backend) return;
  const InputSpec spec = minute_files(on_gpu ? 10 : 1);
  const Matcher matcher = usual_matcher();
  measure(state, [&] { search_all(matcher, *backend, Signal::of(open_any(spec).recording)); });
}

/// Moves of the threshold and of the scroll bar, each until it is painted.
void review_many(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters) {
  session.open(hour_wav());
  SearchModel& search = session.context.of_features.find<SearchModels>()->search;
  search.start({.examples = {BoxInFile::of(*session.context.state().side().input, {5, 5.012, 3000, 4500})}});
  session.settle();
  auto* grid = test::find_control<HitGrid>(session.window, "Hits");
  for (int step = 0; step < 200; ++step) {
    const Stopwatch stopwatch;
    if (step % 2 == 0) search.set_threshold(0.2F + 0.001F * static_cast<float>(step % 20));
    grid->verticalScrollBar()->setValue(grid->verticalScrollBar()->maximum() / 200 * step);
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents();
    times_ms.push_back(stopwatch.elapsed_ms());
  }
  counters["hits"] = static_cast<double>(search.shown().size());
}

/// Verdicts and their undoing, each until it is painted, on a timeline of 100 files with 100,000 labels. Saves run all
/// the while.
void judge_among_many(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters) {
  constexpr int files = 100;
  constexpr int labels_in_each = 1000;
  const test::Scratch site;
  for (int file = 0; file < files; ++file) {
    LabelSet set;
    for (int index = 0; index < labels_in_each; ++index)
      set.labels.push_back(
          {0.01 * index, 0.01 * index + 0.03, 500.0 + file, 3000, "call " + std::to_string(index % 50)});
    const auto path = site.write(test::timed_name("SM4", 60 * file), test::wav16(test::noise(480'000, file + 1)));
    DocumentStore({path}).sync({}, LabelList::of(std::move(set)));
  }
  session.window.opener().open(InputSpec::of({site.folder()}), Loader::Gaps::as_given);
  session.settle();
  SearchModel& search = session.context.of_features.find<SearchModels>()->search;
  search.start({.examples = {BoxInFile::of(*session.context.state().side().input, {5, 5.012, 3000, 4500})}});
  search.set_threshold(0.3F);
  session.settle();

  auto* grid = test::find_control<HitGrid>(session.window, "Hits");
  for (int step = 0; step < 300; ++step) {
    times_ms.push_back(session.time_ms([&] {
      if (step % 10 == 9) return search.undo();
      grid->judge_selected(step % 3 == 0 ? Verdict::accepted : Verdict::rejected);
    }));
  }
  session.settle();
  counters["hits"] = static_cast<double>(search.shown().size());
  counters["labels"] = static_cast<double>(session.context.labels.all_labels()->entries.size());
}

}  // namespace

void add_search_benchmarks() {
  for (const bool on_gpu : {true, false}) {
    const std::string lead = on_gpu ? "gpu-search/" : "cpu-search/";
    add(lead + "hour", on_gpu ? 11 : 5, [on_gpu](benchmark::State& state) { time_resident(state, on_gpu); });
    add(lead + "archive", 7, [on_gpu](benchmark::State& state) { time_archive(state, on_gpu); });
    add_script(lead + "review", on_gpu, review_many);
    add_script(lead + "verdict", on_gpu, judge_among_many);
  }
}

}  // namespace hopscope::bench
