#include "engine/platform/folders.hpp"

#include <barrier>
#include <thread>

#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

TEST(MakingFolders, ThreadsMayMakeTheSameOneAtOnce) {
  const Scratch scratch;
  std::barrier start(2);
  const auto make_all = [&] {
    for (int round = 0; round < 500; ++round) {
      const std::filesystem::path folder = scratch / std::to_string(round) / "figures" / ".";
      start.arrive_and_wait();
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
