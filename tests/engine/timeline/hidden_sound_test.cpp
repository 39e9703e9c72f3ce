// Every recorded sample of a folder is on its timeline, once.

#include "tests/engine/timeline/folder_test.hpp"

namespace hopscope::test {
namespace {
namespace fs = std::filesystem;

class WholeFolders : public testing::Test, public Folder {
 protected:
  static std::vector<float> part_of(const std::vector<float>& samples, double start_s, double end_s) {
    return {samples.begin() + std::lround(start_s * rate_hz), samples.begin() + std::lround(end_s * rate_hz)};
  }
  /// With the gaps closed.
  std::vector<float> all_sound() const {
    InputSpec closed = spec();
    closed.timeline->closes_gaps = true;
    return samples_of(Signal::of(open_any(closed).recording));
  }

  const std::vector<float> sound = noise(std::int64_t{30} * rate_hz);
};

TEST_F(WholeFolders, StampsThatAreRoundedToSecondsLoseNothing) {
  for (int index = 0; index < 12; ++index) add(std::floor(2.5 * index), part_of(sound, 2.5 * index, 2.5 * index + 2.5));
  EXPECT_TRUE(all_sound() == sound);
}

TEST_F(WholeFolders, PiecesThatShareAStampFollowOneAnother) {
  for (int index = 0; index < 3; ++index)
    files.write(fmt::format("SM4_20240601_050000_part{}.wav", index + 1),
                wav16(part_of(sound, 10 * index, 10 * index + 10), rate_hz));
  EXPECT_TRUE(all_sound() == sound);
}

TEST_F(WholeFolders, AnExcerptDoesNotCutItsOriginalShort) {
  add(0, sound);
  add(7, part_of(sound, 7, 12));
  EXPECT_TRUE(all_sound() == sound);
  EXPECT_THAT(open().failures, testing::IsEmpty());
}

TEST_F(WholeFolders, SamplesThatTwoFilesRepeatCountOnce) {
  add(0, part_of(sound, 0, 20));
  add(15, part_of(sound, 15, 30));
  EXPECT_TRUE(all_sound() == sound);
}

TEST_F(WholeFolders, OtherSoundUnderAnOverlappingStampIsKept) {
  add(0, part_of(sound, 0, 20));
  add(5, part_of(sound, 20, 30));  // As when a clock is set back.
  EXPECT_TRUE(all_sound() == sound);
  EXPECT_EQ(timeline_of(open())->clock_s(21), 6);
}

TEST_F(WholeFolders, AChangeOfZoneIsNoJump) {
  files.write("SM4_20241027_025950_+0200.wav", wav16(part_of(sound, 0, 10), rate_hz));
  files.write("SM4_20241027_020000_+0100.wav", wav16(part_of(sound, 10, 30), rate_hz));
  EXPECT_TRUE(samples_of(Signal::of(open().recording)) == sound);
}

TEST_F(WholeFolders, LinksAreFollowedOnceAndTrashIsLeftOut) {
  need_linux("links");
  const Scratch card;
  add(0, part_of(sound, 0, 10));
  card.write(timed_name("SM4", 60), wav16(part_of(sound, 10, 30), rate_hz));
  fs::create_directory_symlink(card.folder(), files / "card");
  fs::create_directory_symlink(card.folder(), files / "card again");
  fs::create_directory_symlink(files.folder(), card / "back");
  for (const char* trash : {".Trash-1000/files/", "$RECYCLE.BIN/S-1/", ".Trashes/501/", "#recycle/"})
    files.write(trash + timed_name("SM4", 30), wav16(noise(100, 5), rate_hz));
  EXPECT_TRUE(all_sound() == sound);
}

TEST_F(WholeFolders, TheCacheDoesNotAnswerForAnotherFileOfTheSameNameSizeAndDate) {
  const auto with_rate = [&](int file_rate_hz) {
    const fs::path path = files.write("REC001.wav", wav16(sound, file_rate_hz));
    fs::last_write_time(path, fs::file_time_type());
    return open().recording->rate_hz();
  };
  EXPECT_EQ(with_rate(8000), 8000);
  EXPECT_EQ(with_rate(16000), 16000);
}

}  // namespace
}  // namespace hopscope::test
