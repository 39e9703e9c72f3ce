#include <gmock/gmock.h>

#include <thread>

#include "engine/platform/file_lock.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {
using namespace std::chrono_literals;

TEST(Files, ASyncedSaveSyncsTheFileAndThenItsFolder) {
  const Scratch scratch;
  for (const char* text : {"new", "replaced"}) {
    const auto synced = paths_synced_by([&] { save_text(scratch / "a", text); });
    ASSERT_EQ(synced.size(), 2);
    EXPECT_EQ(synced[0].parent_path(), resolved_path(scratch.folder()));
    EXPECT_EQ(synced[1], resolved_path(scratch.folder()));
    EXPECT_EQ(scratch.read("a"), text);
  }
}

TEST(Files, AStringThatBecomesAPathIsUtf8) {
  const std::filesystem::path path = std::string("ёж/鳥 🦇.wav");
  EXPECT_TRUE(path.generic_u16string() == u"ёж/鳥 🦇.wav");
  EXPECT_EQ(path_text(path), "ёж/鳥 🦇.wav");
}

TEST(FileLock, LosesNoUpdateAndLeavesNoFile) {
  const Scratch scratch;
  const auto counter = scratch.write("counter", "0");
  {
    std::vector<std::jthread> writers;
    for (int writer = 0; writer < 4; ++writer) {
      writers.emplace_back([&] {
        for (int round = 0; round < 50; ++round) {
          const FileLock lock(counter);
          const int count = std::stoi(scratch.read("counter"));
          std::this_thread::yield();
          scratch.write("counter", std::to_string(count + 1));
        }
      });
    }
  }
  EXPECT_EQ(scratch.read("counter"), "200");
  EXPECT_EQ(scratch.count(), 1);
}

TEST(FileLock, AWaitEndsByPatienceOrByAStop) {
  const Scratch scratch;
  const FileLock held(scratch / "a");
  EXPECT_THAT(message_of<FileError>([&] { FileLock(scratch / "a", {}, 10ms); }), testing::HasSubstr("keeps it locked"));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(FileLock(scratch / "a", stop.get_token()), Cancelled);
}

TEST(FileLock, ItHoldsThroughALink) {
  need_linux("links");
  const Scratch scratch;
  const FileLock held(scratch / "a");
  std::filesystem::create_symlink(scratch.write("a", ""), scratch / "link");
  EXPECT_THROW(FileLock(scratch / "link", {}, 10ms), FileError);
}

TEST(Errors, KeepSettingsApartFromUsersText) {
  const UsageError error({Setting{"size"}, " cannot be '--hop'; lower ", Setting{"hop"}, "."});
  EXPECT_STREQ(error.what(), "--size cannot be '--hop'; lower --hop.");
  EXPECT_EQ(error.setting(), "size");
  EXPECT_EQ(error.sentence().worded([](const std::string& name) { return '<' + name + '>'; }),
            "<size> cannot be '--hop'; lower <hop>.");

  try {
    File::open("/no/such/file");
    FAIL();
  } catch (const FileError& missing) {
    EXPECT_EQ(missing.file(), "/no/such/file");
    EXPECT_EQ(missing.cause(), "no such file or directory");
    EXPECT_EQ(missing.fault(), FileFault::missing);
  }
}

}  // namespace
}  // namespace hopscope::test
