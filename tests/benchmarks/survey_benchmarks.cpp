#include <fmt/core.h>

#include <QScrollBar>

#include <random>

#include "engine/api/surveys.hpp"
#include "engine/base/stopwatch.hpp"
#include "engine/opening/opening.hpp"
#include "tests/benchmarks/session.hpp"
#include "tests/support/scratch.hpp"
#include "ui/features/search/hit_grid.hpp"
#include "ui/features/survey/survey_feature.hpp"

namespace hopscope::bench {
namespace {

/// As BirdNET combines them, with 150 species.
std::string detectors_table(const Timeline& timeline, int rows) {
  std::string text =
      "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tCommon Name\t"
      "Species Code\tConfidence\tBegin Path\tFile Offset (s)\n";
  std::minstd_rand random(1);
  for (int row = 0; row < rows; ++row) {
    const std::size_t file = row * timeline.segments().size() / rows;
    const std::size_t offset_s = random() % 20 * 3;
    text += fmt::format("{0}\tSpectrogram 1\t1\t{1}\t{2}\t0\t15000\tSpecies number {3}\tspec{3}\t0.{4:04}\t{5}\t{6}\n",
                        row + 1, 60 * file + offset_s, 60 * file + offset_s + 3, random() % 150, random() % 10000,
                        timeline.segments()[file].file.path, offset_s);
  }
  return text;
}

/// The times are those of a step of the scroll bar, until the gallery has been painted.
void review_a_long_table(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters) {
  session.window.opener().open(minute_files(10));
  session.settle();
  const test::Scratch scratch;
  const auto table =
      scratch.write("birdnet.txt", detectors_table(*timeline_of(*session.context.state().side().input), 500'000));
  ReviewModel& review = session.context.of_features.find<SurveyModels>()->review;
  const Stopwatch opening;
  review.open(table);
  test::wait_until([&] { return review.size() > 0; });
  counters["open_ms"] = opening.elapsed_ms();
  session.settle();

  auto* const grid = test::find_control<HitGrid>(session.window, "Rows of the table");
  for (int step = 0; step < 200; ++step) {
    const Stopwatch scrolling;
    grid->verticalScrollBar()->setValue(grid->verticalScrollBar()->maximum() / 200 * step);
    QCoreApplication::processEvents();
    times_ms.push_back(scrolling.elapsed_ms());
  }
}

void group_many_events(benchmark::State& state) {
  const Input input = open_any(minute_files(10));
  api::CallsOfRecording events{[&] { return input.recording; }, input.recording->frequencies(), {}};
  for (int event = 0; event < 100'000; ++event)
    events.calls.push_back({{0.35 * event, 0.35 * event + 0.1 + event % 7 * 0.03, 1000, 10000}});
  Engine engine(BackendChoice::cpu);
  measure(state, [&] { api::group_calls({events}, std::nullopt, {engine}); });
}

}  // namespace

void add_survey_benchmarks() {
  add_script("cpu-review-500000", false, review_a_long_table);
  add("cpu-group-100000", 1, group_many_events);
}

}  // namespace hopscope::bench
