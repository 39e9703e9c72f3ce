#include "engine/platform/folders.hpp"

#include <atomic>
#include <thread>

#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

TEST(MakingFolders, ThreadsMayMakeTheSameOneAtOnce) {
  const Scratch scratch;
  std::atomic<int> arrivals = 0;  // GCC 12's std::barrier can miss its wake-up on Windows.
  const auto make_all = [&] {
    for (int round = 0; round < 500; ++round) {
      const std::filesystem::path folder = scratch / std::to_string(round) / "figures" / ".";
      for (++arrivals; arrivals < 2 * (round + 1);) std::this_thread::yield();
      std::error_code error;
      make_folders(folder, error);
      EXPECT_TRUE(!error && std::filesystem::is_directory(folder)) << folder;
    }
  };
  const std::jthread other(make_all);
  make_all();
}

TEST(MakingFolders, AFileInTheWayIsAnError) {
  const Scratch scratch;
  std::error_code error;
  make_folders(scratch.write("taken", "") / "figures", error);
  EXPECT_EQ(error, std::errc::not_a_directory);
}

}  // namespace
}  // namespace hopscope::test
