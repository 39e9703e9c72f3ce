#include <random>

#include "tests/engine/document/writer.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;

TEST(Document, AnyEditsUndoAndRedoThroughTheSameStates) {
  std::mt19937 random(21);
  for (int round = 0; round < 30; ++round) {
    Editor editor;
    std::vector<LabelSnapshot> states{editor.document.labels()};
    for (int step = 0; step < 40; ++step) {
      const auto texts = editor.texts();
      const std::string name = std::to_string(step);
      const auto choice = texts.empty() ? 0 : random() % 5;
      if (choice <= 1) editor.add(name);
      if (choice == 2) editor.remove(texts[random() % texts.size()]);
      if (choice == 3) editor.rename(texts[random() % texts.size()], name);
      if (choice == 4) {
        Label cell = label_named(name + "b");
        cell.extra[name] = "x";
        const LabelSet table{.labels = {label_named(name), cell}, .text_column = "Call", .extra_columns = {name}};
        editor.document.apply(Edit::importing(*editor.document.labels(), LabelList::of(table)));
      }
      states.push_back(editor.document.labels());
    }

    for (auto state = states.rbegin() + 1; state != states.rend(); ++state) {
      ASSERT_EQ(editor.document.undo(), 0);
      ASSERT_EQ(*editor.document.labels(), **state) << round;
    }
    EXPECT_FALSE(editor.document.can_undo());
    for (auto state = states.begin() + 1; state != states.end(); ++state) {
      editor.document.redo();
      ASSERT_EQ(*editor.document.labels(), **state) << round;
    }

    // The difference between any two states leads from one to the other.
    const LabelList& from = *states[random() % states.size()];
    const LabelList& to = *states[random() % states.size()];
    EXPECT_THAT(replay(Edit::between(from, to), from).list.entries, testing::UnorderedElementsAreArray(to.entries));
  }
}

TEST(Document, AnEditSharesAllOtherLabelsWithTheStateBefore) {
  Editor editor;
  for (const char* text : {"a", "b"}) editor.add(text);
  const SharedLabel untouched = editor.entry("a").label;
  const LabelId id = editor.entry("b").id;
  editor.rename("b", "c");
  EXPECT_EQ(editor.entry("a").label, untouched);
  EXPECT_EQ(editor.entry("c").id, id);
}

TEST(Document, JoinedEditsAreOneStep) {
  Editor editor;
  editor.add("");
  const LabelId id = editor.entry("").id;
  editor.document.apply(Edit::replacing(*editor.document.labels(), id, label_named("wren")), Document::Step::joined);
  editor.document.undo();
  EXPECT_THAT(editor.texts(), ElementsAre());
  editor.document.redo();
  EXPECT_THAT(editor.texts(), ElementsAre("wren"));
}

TEST(Document, EditsMadeDuringASaveSurviveIt) {
  Editor editor;
  editor.add("sent");
  const LabelSnapshot sent = editor.document.labels();
  editor.rename("sent", "later");
  const auto on_disk = std::make_shared<LabelList>(replay(Edit::adding(LabelId{7}, label_named("theirs")), *sent).list);
  editor.document.rebase(sent, on_disk);
  EXPECT_THAT(editor.texts(), ElementsAre("later", "theirs"));
  EXPECT_TRUE(editor.document.is_dirty());
  editor.document.rebase(editor.document.labels(), editor.document.labels());
  EXPECT_FALSE(editor.document.is_dirty());
}

TEST(Document, ImportingTwiceAddsNothingButEqualRowsStay) {
  Editor editor;
  editor.add("mine");
  const LabelList table = LabelList::of({.labels = {label_named("mine"), label_named("twin"), label_named("twin")}});
  for (int twice = 0; twice < 2; ++twice) editor.document.apply(Edit::importing(*editor.document.labels(), table));
  EXPECT_THAT(editor.texts(), ElementsAre("mine", "twin", "twin"));
}

TEST(Replay, ASecondTimeChangesNothing) {
  const LabelList base = LabelList::of({.labels = {label_named("a"), label_named("b"), label_named("c")}});
  const LabelId id = base.entries[0].id;
  const LabelList theirs = replay(Edit::replacing(base, id, label_named("theirs")), base).list;
  const Edit ours = Edit::replacing(base, id, label_named("ours"));
  const Replayed once = replay(ours, theirs);
  EXPECT_THAT(texts_of(once.list), ElementsAre("theirs", "b", "c", "ours"));
  EXPECT_EQ(replay(ours, once.list).list, once.list);
}

}  // namespace
}  // namespace hopscope::test
