#include "tests/support/folder.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/features/search/search_feature.hpp"
#include "ui/model/excerpt.hpp"

namespace hopscope::test {
namespace {

class FirstPicture : public WindowTest {
 protected:
  FirstPicture() { chooses_first_look = true; }

  /// A tone that swings between 3 and 5 kHz.
  static SynthSpec warble() { return {.duration_s = 4, .warble = SynthSpec::Warble{4000, 1000, 2, -12}}; }

  InputSpec file_of(const SynthSpec& signal) {
    return {scratch.write("mono.wav", wav16(samples_of(signal_of(signal))))};
  }
  InputSpec stereo_file(const std::string& name, const std::vector<float>& left, const std::vector<float>& right) {
    std::vector<float> frames;
    for (std::size_t index = 0; index < left.size(); ++index) frames.insert(frames.end(), {left[index], right[index]});
    return {scratch.write(name, wav16(frames, 48000, 2))};
  }
  std::vector<Channel> channels() { return state().side().channels(); }

  /// Ten files of a second, a quarter of an hour apart, each with a whistle from 0.4 to 0.6 s.
  InputSpec sparse_folder() {
    const SynthSpec second{.noise_dbfs = -50, .duration_s = 1, .bursts = {{3000, 0.4, 0.2, -12}}};
    for (int index = 0; index < 10; ++index)
      scratch.write("site/" + timed_name("A", 900 * index), wav16(samples_of(signal_of(second))));
    return InputSpec::of({scratch / "site"});
  }
};

TEST_F(FirstPicture, ShowsTheBandThatHasSoundUntilOneKeyShowsAll) {
  open(file_of(warble()));
  EXPECT_GT(view().high_hz, 5000);
  EXPECT_LE(view().high_hz, 6000);
  key(Qt::Key_U);
  EXPECT_EQ(view().high_hz, 24000);

  start();
  open({scratch / "mono.wav"});
  EXPECT_EQ(view().high_hz, 24000);
}

TEST_F(FirstPicture, KeepsOneBriefHighCallInSight) {
  SynthSpec signal = warble();
  signal.duration_s = 60;
  signal.bursts = {{21000, 37.3, 0.02, -20}};
  open(file_of(signal));
  EXPECT_GT(view().high_hz, 21000);
}

TEST_F(FirstPicture, LeavesAloneWhatTheUserHasChosen) {
  const std::vector<float> sound = samples_of(signal_of(warble()));
  window().opener().use_for_next_input({.words = {{"freq", "0:24000"}, {"channel", "all"}}});
  open(stereo_file("alike.wav", sound, sound));
  EXPECT_EQ(view().high_hz, 24000);
  EXPECT_EQ(channels().size(), 2);
}

TEST_F(FirstPicture, ShowsOneChannelOnlyWhereTheOtherAddsNothing) {
  const std::vector<float> sound = samples_of(signal_of(warble()));
  std::vector<float> inverted = sound;
  for (float& sample : inverted) sample *= -0.7F;
  open(stereo_file("alike.wav", sound, inverted));
  EXPECT_EQ(channels(), std::vector{Channel::numbered(1)});
  EXPECT_EQ(excerpt_of(state(), 0).channels.size(), 2);
  click_on_card("Undo");
  EXPECT_EQ(channels().size(), 2);

  open(stereo_file("dead.wav", std::vector<float>(sound.size()), sound));
  EXPECT_EQ(channels(), std::vector{Channel::numbered(2)});

  SynthSpec with_call = warble();
  with_call.bursts = {{1000, 2, 0.1, -30}};
  open(stereo_file("call.wav", sound, samples_of(signal_of(with_call))));
  EXPECT_EQ(channels().size(), 2);
}

TEST_F(FirstPicture, ClosesTheGapsOfARecorderThatMostlySleepsAndRemembersOtherwise) {
  const InputSpec folder = sparse_folder();
  open(folder);
  EXPECT_EQ(state().limits().end_s, 10);
  key(Qt::Key_U);
  EXPECT_EQ(view().end_s, 9 * 900 + 1);

  start();
  open(folder);
  EXPECT_EQ(state().limits().end_s, 9 * 900 + 1);
  press_button("Close gaps");
  start();
  open(folder);
  EXPECT_EQ(state().limits().end_s, 10);
}

TEST_F(FirstPicture, OpeningOrClosingGapsChangesOnlyTheTimeAxis) {
  open(sparse_folder());
  context().navigator.set_view({{3.2, 3.9, 1000, 6000}});
  workspace().change(select_box, Selection{.box = {3.35, 3.65, 2500, 3500}});
  key(QKeySequence("Ctrl+F"));
  const SearchModel& search = models<SearchModels>().search;
  ASSERT_EQ(search.shown().size(), 10);

  for (const double file_start_s : {3.0 * 900, 3.0}) {
    press_button("Close gaps");
    EXPECT_NEAR(view().start_s, file_start_s + 0.2, 1e-6);
    EXPECT_NEAR(view().end_s, file_start_s + 0.9, 1e-6);
    EXPECT_EQ(view().high_hz, 6000);
    ASSERT_TRUE(state().selection);
    EXPECT_NEAR(state().selection->box.start_s, file_start_s + 0.35, 1e-6);
    EXPECT_NEAR(state().selection->box.duration_s(), 0.3, 1e-6);
    EXPECT_EQ(search.shown().size(), 10);
  }
}

}  // namespace
}  // namespace hopscope::test
