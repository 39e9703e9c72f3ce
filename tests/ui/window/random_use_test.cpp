// Seeded random keys, drags and changes of the files, mostly without waiting for the window to catch up.
// HOPSCOPE_RANDOM_SEEDS=N runs more seeds.

#include <QTableView>

#include "tests/engine/document/writer.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/analysis/analysis_strip.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;

class RandomUse : public WindowTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    chooses_first_look = true;
    WindowTest::SetUp();
    for (std::size_t index = 0; index < files.size(); ++index) write_file(index);
    for (const QAction* action : window().findChildren<QAction*>()) {
      // Those that need a sound device, and quitting, have tests of their own.
      const QStringList left_out{"Space", "Ctrl+L", "Ctrl+Q"};
      if (!action->shortcut().isEmpty() && !left_out.contains(action->shortcut().toString()))
        keys << action->shortcut();
    }
    std::ranges::sort(keys);
    open({files[0]});
  }

  std::size_t below(std::size_t count) { return random() % count; }
  QPoint any_point() {
    return {static_cast<int>(below(canvas().width() + 40)) - 20, static_cast<int>(below(canvas().height() + 40)) - 20};
  }

  /// Each has another rate and number of channels.
  void write_file(std::size_t index) {
    const int channels = std::array{1, 2, 3}.at(index);
    const auto samples = noise(std::int64_t{channels} * static_cast<int>(1 + below(40'000)));
    scratch.write(files.at(index).filename(), wav16(samples, std::array{48000, 4000, 250000}.at(index), channels));
  }

  void change_a_file() {
    const std::size_t index = below(files.size());
    const fs::path& path = files.at(index);
    last_labels.erase(path);
    changed_behind_its_back.insert(path);
    std::error_code may_be_gone;
    switch (below(5)) {
      case 0: fs::resize_file(path, below(3000), may_be_gone); break;
      case 1: fs::remove(path, may_be_gone); break;
      case 2: {
        Writer other(path);
        const auto texts = other.texts();
        if (!texts.empty() && below(2) == 0) other.remove(texts[below(texts.size())]);
        other.add_and_sync("other");
        break;
      }
      default: fs::remove(path, may_be_gone); write_file(index);
    }
  }

  void use_the_mouse() {
    const QPoint from = any_point();
    const std::array buttons{Qt::LeftButton, Qt::LeftButton, Qt::LeftButton, Qt::MiddleButton, Qt::RightButton};
    const std::array modifiers{Qt::NoModifier, Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::AltModifier};
    const Qt::MouseButton button = buttons.at(below(buttons.size()));
    const Qt::KeyboardModifier modifier = modifiers.at(below(modifiers.size()));
    switch (below(7)) {
      case 0: send_wheel(canvas(), from, static_cast<int>(below(21)) - 10, modifier); break;
      case 1: send_drag(canvas(), from, from); break;
      case 2: send_mouse(canvas(), QEvent::MouseButtonPress, from, button, modifier); break;  // Keys come in mid-drag.
      case 3: send_mouse(canvas(), QEvent::MouseMove, from, button); break;
      case 4:
        send_mouse(canvas(), below(2) == 0 ? QEvent::MouseButtonRelease : QEvent::MouseButtonDblClick, from, button);
        break;
      default: send_drag(canvas(), from, any_point(), button, modifier);
    }
    if (QWidget* menu = QApplication::activePopupWidget()) menu->close();
  }

  void press_a_key() {
    press(below(6) == 0 ? QKeySequence("Ctrl+B") : keys.at(static_cast<int>(below(keys.size()))));
    if (qobject_cast<QLineEdit*>(QApplication::focusWidget()) != nullptr && dialog() == nullptr) {
      QTest::keyClicks(QApplication::focusWidget(), "name");
      press(below(4) == 0 ? Qt::Key_Escape : Qt::Key_Return);
    }
    if (dialog() == nullptr) return;
    while (QDialog* showing = dialog()) {
      const bool may_accept = qobject_cast<QFileDialog*>(showing) == nullptr && below(2) == 0;
      if (may_accept) QTest::keyClick(showing, Qt::Key_Return);
      if (showing->isVisible()) showing->reject();
    }
    activate(window());
  }

  void change_a_control() {
    auto boxes = window().findChild<AnalysisStrip*>()->findChildren<QComboBox*>();
    for (const char* section : {"picture", "colour", "more"})
      boxes += window().panels().panel(section).findChildren<QComboBox*>();
    QComboBox* box = boxes.at(static_cast<int>(below(boxes.size())));
    QTest::keyClick(box, below(2) == 0 ? Qt::Key_Up : Qt::Key_Down);
  }

  void take_a_step() {
    const std::size_t kind = below(100);
    if (!state().has_input() || kind < 5) return window().opener().open({files.at(below(files.size()))});
    if (kind < 10) return change_a_file();
    if (kind < 12) return window().resize(700 + static_cast<int>(below(600)), 450 + static_cast<int>(below(300)));
    if (kind < 14)
      return static_cast<void>(workspace().change(set_sweep, std::vector{SweepAxis::parse("size=1ms,5ms")}));
    if (kind < 22) return change_a_control();
    if (kind < 55) return use_the_mouse();
    press_a_key();
  }

  /// Only where the window holds all of a file's labels: it has read them, and nobody has changed them since.
  void remember_labels() {
    const bool is_idle = !context().activities.is_busy();
    const auto is_closed = [&](const fs::path& path) {
      return std::ranges::none_of(state().sides,
                                  [&](const Side& side) { return side.input && side.input->spec.path == path; });
    };
    if (is_idle) std::erase_if(changed_behind_its_back, is_closed);
    if (!state().has_input() || !state().side().input->spec.is_file()) return;
    const fs::path path = state().side().input->spec.path;
    last_labels.erase(path);
    if (is_idle && !changed_behind_its_back.contains(path))
      last_labels[path] = context().labels.all_labels()->to_set().labels;
  }

  void expect_consistent() {
    ASSERT_NO_THROW(validate(state()));
    for (const Picture& picture : pictures().pictures()) ASSERT_TRUE(state().shows(picture.request.signal.recording));
    const LabelSnapshot labels = context().labels.labels();
    if (state().chosen_label()) {
      ASSERT_TRUE(labels->find(*state().chosen_label()));
    }
    remember_labels();
    ASSERT_EQ(control<QTableView>("Labels")->model()->rowCount(), labels->entries.size());
    ASSERT_EQ(banner().find("--"), std::string::npos) << "The window speaks of flags: " << banner();
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  const std::array<fs::path, 3> files{scratch / "a.wav", scratch / "b.wav", scratch / "c.wav"};
  QList<QKeySequence> keys;
  std::map<fs::path, std::vector<Label>> last_labels;
  std::set<fs::path> changed_behind_its_back;
};

TEST_P(RandomUse, BreaksNothingAndLosesNoLabel) {
  for (int step = 0; step < 300; ++step) {
    take_a_step();
    QCoreApplication::processEvents();
    if (below(10) == 0) {
      ASSERT_TRUE(wait_until([&] { return !context().activities.is_busy(); })) << step;
    }
    ASSERT_NO_FATAL_FAILURE(expect_consistent()) << step;
  }

  // What the window last held for each file is on disk, and it still works. So that every run has something to check,
  // it ends with one more label on a file.
  ASSERT_TRUE(wait_until([&] { return !context().activities.is_busy(); }));
  ASSERT_NO_FATAL_FAILURE(expect_consistent());
  workspace().change(close_inputs);
  workspace().change(set_analysis, Analysis());
  window().resize(1280, 720);
  const fs::path last_file = scratch.write("last.wav", wav16(noise(48000), 48000, 1));
  open({last_file});
  workspace().change(select_box, Selection{{0.1, 0.2, 1000, 2000}, {}});
  ASSERT_TRUE(context().labelling.label_selection());
  settle();
  ASSERT_NO_FATAL_FAILURE(expect_consistent());
  workspace().change(close_inputs);
  ASSERT_EQ(last_labels[last_file].size(), 1);
  for (const auto& [path, held] : last_labels) {
    const auto is_stored = [&path = path, &held = held] {
      return Writer(path).document.labels()->to_set().labels == held;
    };
    EXPECT_TRUE(wait_until(is_stored)) << path;
  }
  open(sine(6000, -6));
  EXPECT_EQ(pictures().freshness(), PictureModel::Freshness::exact);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomUse,
                         testing::Range(0, std::max(4, qEnvironmentVariableIntValue("HOPSCOPE_RANDOM_SEEDS"))));

}  // namespace
}  // namespace hopscope::test
