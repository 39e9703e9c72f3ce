// The real window on the hour-long file with 100,000 labels, and their table showing.

#include <fstream>
#include <random>

#include "engine/base/stopwatch.hpp"
#include "tests/benchmarks/session.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::bench {
namespace {

constexpr int label_count = 100'000;
/// Shares of the hour in view: from all the labels down to a few.
constexpr std::array zooms{1.0, 0.1, 0.01, 0.007, 0.003, 0.001, 0.0001};

/// The hour under a name of its own, so that its labels stay out of the other benchmarks.
class LabelledHour {
 public:
  explicit LabelledHour(Session& session) : session_(session) {
    std::filesystem::create_symlink(hour_wav(), scratch_ / "hour.wav");
    std::mt19937 random(1);
    LabelSet set;
    for (int index = 0; index < label_count; ++index) {
      const double start_s = 3600.0 * index / label_count;
      const double low_hz = 500 + static_cast<double>(random() % 15000);
      set.labels.push_back({start_s, start_s + 0.03, low_hz, low_hz + 3000, "call " + std::to_string(random() % 50)});
    }
    DocumentStore({scratch_ / "hour.wav"}).sync({}, LabelList::of(std::move(set)));

    session.window.panels().bring_out("labels");
    session.open(scratch_ / "hour.wav");
  }
  ~LabelledHour() { session_.settle(); }

  void zoom_to(double share) {
    session_.context.navigator.set_view({{1800 * (1 - share), 1800 * (1 + share), 0, 24000}});
    session_.settle();
    session_.ready_ms = session_.engine_ms = {};
  }

  /// In turn: adds a label in view, renames it, removes an old one, and undoes that.
  void edit(int number) {
    Context& context = session_.context;
    const auto rename_chosen = [&] {
      Label label = *context.labels.labels()->find(context.state().chosen_label().value());
      label.text = "renamed";
      context.labelling.replace(*context.state().chosen_label(), label);
    };
    const Viewport view = context.state().view;
    switch (number % 4) {
      case 0:
        context.workspace.change(select_box, Selection{{view.time_at(0.4), view.time_at(0.41), 1000, 2000}});
        context.labelling.label_selection();
        break;
      case 1: rename_chosen(); break;
      case 2:
        context.labelling.choose(context.labels.labels()->entries.at(label_count / 2 + number).id);
        context.labelling.remove_chosen();
        break;
      default: context.labelling.undo();
    }
  }

  bool is_saved() const { return !session_.context.labels.document()->has_unsaved_edits(); }
  std::filesystem::path path() const { return scratch_ / "hour.wav"; }

 private:
  Session& session_;
  test::Scratch scratch_;
};

double resident_mb() {
  std::int64_t all_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return static_cast<double>(resident_pages * sysconf(_SC_PAGESIZE)) / 1e6;
}

void move_pointer(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& /*counters*/) {
  LabelledHour hour(session);
  for (const double share : zooms) {
    hour.zoom_to(share);
    for (int step = 0; step < 40; ++step) {
      const QPoint position(300 + 11 * step, 200 + step);
      times_ms.push_back(session.time_ms(
          [&] { test::send_mouse(session.window.canvas(), QEvent::MouseMove, position, Qt::NoButton); }));
    }
  }
}

/// Each edit follows at once on the last one's painting, so saves run all the while.
void edit_labels(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters) {
  constexpr int edits_at_each_zoom = 32;
  LabelledHour hour(session);
  double added_mb = 0;
  for (const double share : zooms) {
    hour.zoom_to(share);
    const double before_mb = resident_mb();  // After the zoom, whose pictures take memory too.
    for (int number = 0; number < edits_at_each_zoom; ++number)
      times_ms.push_back(session.time_ms([&] { hour.edit(number); }));
    session.settle();
    added_mb += resident_mb() - before_mb;
  }
  counters["added_mb"] = added_mb;
}

/// From the second of two quick edits, which has to wait for the first one's save, until it is on disk.
void save_labels(Session& session, std::vector<double>& times_ms, bool with_other_writer) {
  LabelledHour hour(session);
  DocumentStore other({hour.path()});
  for (int number = 0; number < 40; number += 2) {
    if (with_other_writer) {
      const LabelSnapshot seen = other.sync({}, {}).labels;
      other.sync(*seen, replay(Edit::adding(random_label_id(), {1, 2}), *seen).list);
    }
    hour.edit(number);
    const Stopwatch stopwatch;
    hour.edit(number + 1);
    test::wait_until([&] { return hour.is_saved(); });
    times_ms.push_back(stopwatch.elapsed_ms());
  }
}

}  // namespace

void add_label_benchmarks() {
  for (const bool on_gpu : {true, false}) {
    const std::string prefix = on_gpu ? "gpu-labels/" : "cpu-labels/";
    add_script(prefix + "pointer", on_gpu, move_pointer);
    add_script(prefix + "edit", on_gpu, edit_labels);
  }
  for (const bool shared : {false, true}) {
    add_script(shared ? "cpu-labels/save-after-another-writer" : "cpu-labels/save", false,
               [shared](Session& session, std::vector<double>& times_ms, benchmark::UserCounters&) {
                 save_labels(session, times_ms, shared);
               });
  }
}

}  // namespace hopscope::bench
