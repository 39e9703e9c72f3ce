#include "engine/platform/file_lock.hpp"

#include <QClipboard>
#include <QTableView>
#include "tests/engine/document/writer.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/figure/label_placement.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

class Labels : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    open({path});
  }

  std::vector<std::string> texts() { return texts_of(*context().labels.labels()); }
  std::vector<std::string> stored_texts() const { return Writer(path).texts(); }
  void block_saving() {
    std::filesystem::create_directory(scratch / "tone.wav.hopscope-labels.json");
    scratch.write("data", "a file where the folder should be");
  }
  /// The share of the picture that has the labels' colour.
  double share_in_label_colour() {
    const QImage shown =
        canvas().screenshot(canvas()).copy(map_of().rect.toRect()).convertToFormat(QImage::Format_RGB32);
    const auto* pixels = reinterpret_cast<const QRgb*>(shown.constBits());
    const auto count = shown.sizeInBytes() / 4;
    return static_cast<double>(std::count(pixels, pixels + count, Scene().label_colour().rgb())) /
           static_cast<double>(count);
  }

  const std::filesystem::path path = tone_file();
};

TEST_F(Labels, CopyingInTheTableCopiesTheRowAsText) {
  add_label(1, 2, "=wren");
  control<QWidget>("Labels")->setFocus();
  key(QKeySequence::Copy);
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              testing::ContainsRegex("^Label\tStart \\(s\\).*\n'=wren\t[01]\\.[0-9]+\t"));
}

TEST_F(Labels, AreEditedUndoneAndComeBack) {
  add_label(1, 2, "=wren fw");
  EXPECT_THAT(texts(), ElementsAre("=wren fw"));
  key(QKeySequence("Ctrl+Z"));
  EXPECT_THAT(texts(), ElementsAre()) << "Drawing and naming are one step.";
  key(QKeySequence("Ctrl+Shift+Z"));

  click(at(1.5, 3000));
  drag(at(2, 3500), at(3, 3500));
  EXPECT_NEAR(labels().at(0).end_s, 3, 0.02);
  key(QKeySequence("Ctrl+Z"));
  EXPECT_NEAR(labels().at(0).end_s, 2, 0.02);
  EXPECT_EQ(state().selection->box.end_s, labels().at(0).end_s);

  click(at(0.5, 20000));
  context().labelling.label_selection();
  key(Qt::Key_N);
  EXPECT_EQ(state().chosen_label(), context().labels.labels()->entries.at(0).id);
  key(QKeySequence("Shift+N"));
  EXPECT_EQ(state().chosen_label(), context().labels.labels()->entries.at(1).id);
  const auto expected = labels();
  EXPECT_EQ(expected[1].start_s, expected[1].end_s);
  // They are on disk while the window is still open, as a crash would leave them.
  EXPECT_EQ(Writer(path).document.labels()->to_set().labels, expected);

  start();
  open({path});
  EXPECT_EQ(labels(), expected);
  click(at(1.5, 3000));
  key(Qt::Key_Delete);
  EXPECT_EQ(labels(), std::vector{expected[1]});
}

TEST_F(Labels, OnlyADeliberateGrabChangesOne) {
  add_label(1, 2, "song");
  const Label song = labels().at(0);
  // Straight after labelling, even the place of a handle starts a new box.
  drag(at(2, 3500), at(3, 9000));
  key(QKeySequence("Ctrl+B"));
  key(Qt::Key_Return);
  click(at(1.5, 3000));
  add_label(1.2, 1.4, "from its lower edge");
  click(at(1.7, 3000));
  drag(at(1.5, 3500), at(1.8, 5000));
  EXPECT_FALSE(state().chosen_label());
  ASSERT_EQ(labels().size(), 3);
  EXPECT_EQ(labels()[0], song);

  click(at(1.1, 3000));
  const QPoint bar = at(1.5, 1000) - QPoint(0, 14);  // Inside the box, since there is no room under it.
  drag(bar, bar + QPoint(at(2, 0).x() - at(1, 0).x(), 0));
  EXPECT_NEAR(labels()[0].start_s, 2, 0.02);
  EXPECT_NEAR(labels()[0].end_s, 3, 0.02);
  EXPECT_EQ(labels()[0].text, "song");
}

TEST_F(Labels, TwoWindowsShowEachOthersEdits) {
  Program other(BackendChoice::cpu, {}, {});
  other.window.opener().open({path});
  ASSERT_TRUE(
      wait_until([&] { return other.context.labels.document() != nullptr && !other.context.activities.is_busy(); }));
  for (const int second : {0, 1, 2}) add_label(second + 0.1, second + 0.5, QString::number(second));
  other.context.labels.document()->apply(Edit::adding(random_label_id(), label_named("other")));

  const std::vector<std::string> all{"0", "1", "2", "other"};
  EXPECT_TRUE(wait_until([&] { return texts() == all && texts_of(*other.context.labels.labels()) == all; }));
  EXPECT_EQ(control<QTableView>("Labels")->model()->index(3, 0).data(), "other");
  EXPECT_EQ(banner(), "");
}

TEST_F(Labels, SomeoneElsesEditDoesNotDisturbTyping) {
  add_label(0.1, 0.5, "goes");
  add_label(3, 3.5, "stays");
  drag(at(1, 1000), at(2, 6000));
  key(QKeySequence("Ctrl+B"));
  QTest::keyClicks(QApplication::focusWidget(), "half");

  Writer other(path);
  other.remove("goes");
  other.rename("stays", "renamed");
  other.sync();
  ASSERT_TRUE(wait_until([&] { return texts().size() == 2; }));
  QTest::keyClicks(QApplication::focusWidget(), " typed");
  window().close();  // Without Enter.
  ASSERT_TRUE(wait_until([&] { return !window().isVisible(); }));
  EXPECT_THAT(stored_texts(), ElementsAre("renamed", "half typed"));
}

TEST_F(Labels, AnEditorClosesWhenSomeoneElseRemovesItsLabel) {
  add_label(0.1, 0.5, "stays");
  drag(at(1, 1000), at(2, 6000));
  key(QKeySequence("Ctrl+B"));
  Writer other(path);
  other.remove("");
  other.add_and_sync("theirs");
  ASSERT_TRUE(wait_until([&] { return texts().back() == "theirs"; }));
  EXPECT_EQ(QApplication::focusWidget(), &canvas());
  EXPECT_FALSE(state().selection);
}

TEST_F(Labels, LeavingAsksAboutEditsThatCouldNotBeSaved) {
  block_saving();
  add_label(1, 2, "precious");
  await_banner("The labels are not saved");
  const QString question = "Some labels are not saved";
  for (const char* keys : {"Ctrl+Q", "Ctrl+W", "Ctrl+D", "Ctrl+G"}) {
    press(QKeySequence(keys));
    answer(question, "Cancel");
    ASSERT_TRUE(window().isVisible());
    ASSERT_THAT(texts(), ElementsAre("precious")) << keys;
  }

  press(QKeySequence("Ctrl+W"));
  answer(question, "Save");
  choose_file(scratch / "rescued.csv");
  ASSERT_TRUE(wait_until([&] { return !state().has_input(); }));
  EXPECT_THAT(scratch.read("rescued.csv"), HasSubstr(",precious\n"));

  open({path});
  add_label(3, 3.5, "unwanted");
  press(QKeySequence("Ctrl+Q"));
  answer(question, "Discard");
  EXPECT_TRUE(wait_until([&] { return !window().isVisible(); }));
}

TEST_F(Labels, AFailedSaveIsTriedAgain) {
  block_saving();
  add_label(1, 2, "patient");
  await_banner("not saved");
  std::filesystem::remove(scratch / "tone.wav.hopscope-labels.json");
  ASSERT_TRUE(wait_until([&] { return !context().labels.document()->has_unsaved_edits(); }));
  EXPECT_THAT(stored_texts(), ElementsAre("patient"));
}

TEST_F(Labels, QuittingWaitsForASaveThatIsHeldUp) {
  std::optional<FileLock> held(std::in_place, scratch / "tone.wav.hopscope-labels.json");
  context().labelling.label_selection();
  press(QKeySequence("Ctrl+Q"));
  ASSERT_TRUE(wait_until([&] { return !context().activities.slow().empty(); }));
  EXPECT_TRUE(window().isVisible());
  held.reset();
  EXPECT_TRUE(wait_until([&] { return !window().isVisible(); }));
  EXPECT_EQ(stored_texts().size(), 1);
}

TEST_F(Labels, FollowARenamedRecording) {
  add_label(1, 2, "before");
  std::filesystem::rename(path, scratch / "renamed.wav");
  add_label(2.5, 3, "after");
  EXPECT_THAT(Writer(scratch / "renamed.wav").texts(), ElementsAre("before", "after"));
  EXPECT_THAT(banner(), HasSubstr("renamed.wav.hopscope-labels.json"));
}

TEST_F(Labels, DenseOnesThinOutAndALoneOneStays) {
  LabelSet set;
  set.labels.push_back({3.7, 3.8, 10000, 15000, "x"});  // One name, so that all have one colour.
  for (int index = 0; index < 20'000; ++index)
    set.labels.push_back({index * 1.5e-4, index * 1.5e-4 + 1e-3, {}, {}, "x"});
  context().labelling.import(std::make_shared<const LabelList>(LabelList::of(set)));
  settle();
  EXPECT_GT(share_in_label_colour(), 0.005);
  EXPECT_LT(share_in_label_colour(), 0.06);
  click(at(3.75, 12000));
  EXPECT_EQ(context().labels.labels()->find(state().chosen_label().value())->start_s, 3.7);

  context().navigator.set_view({{1, 1.01, 0, 24000}});
  const LabelPlacement close = LabelPlacement::of(
      RowView::of(pictures().scene(), pictures().layout().rows.at(0), pictures().style()), NameColours({}, Qt::white));
  EXPECT_NEAR(close.boxes.size(), (0.01 + 1e-3) / 1.5e-4, 1.5);
  EXPECT_TRUE(close.density.empty());
}

TEST_F(Labels, ArePlacedIfTheyReachIntoTheViewOnAnyScale) {
  LabelSet set;
  set.labels = {{0.5, 1.01, 2000, 3000, "in"},  {1.99, 3, 2000, 3000, "in"},  {1.2, 1.4, 0, 1020, "in"},
                {1.2, 1.4, 7950, 20000, "in"},  {0, 3, {}, {}, "in"},         {1, 1, 1000, 1000, "in"},
                {0.5, 0.98, 2000, 3000, "out"}, {2.02, 3, 2000, 3000, "out"}, {1.2, 1.4, 0, 900, "out"},
                {1.2, 1.4, 8300, 20000, "out"}, {1.5, 1.5, 9000, 9000, "out"}};
  context().labelling.import(std::make_shared<const LabelList>(LabelList::of(set)));
  settle();
  for (const Scale scale : {Scale::linear, Scale::log, Scale::mel, Scale::bark, Scale::erb}) {
    Scene scene = pictures().scene();
    scene.view = {{1, 2, 1000, 8000}, scale};
    const LabelPlacement placement = LabelPlacement::of(
        RowView::of(scene, pictures().layout().rows.at(0), pictures().style()), NameColours({}, Qt::white));
    EXPECT_EQ(placement.boxes.size(), 6) << name_of(scale);
    for (const auto& box : placement.boxes) EXPECT_EQ(box.entry.label->text, "in") << name_of(scale);
  }
}

}  // namespace
}  // namespace hopscope::test
