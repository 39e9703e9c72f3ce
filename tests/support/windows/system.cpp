#include "tests/support/system.hpp"

#include <gtest/gtest.h>

#include "tests/support/disk_spy.hpp"

namespace hopscope::test {

void set_variable(const char* name, const std::filesystem::path& value) {
  _wputenv_s(std::filesystem::path(name).c_str(), value.c_str());
}

int own_niceness() {
  need_linux("niceness");
  return 0;
}

void need_linux(const char* for_what) {
  [for_what] { GTEST_SKIP() << "Only Linux has " << for_what << '.'; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, for_what});
}

// None of the spies can be set up here.

ReadSpy::ReadSpy(const std::filesystem::path& /*path*/, std::function<void(std::size_t)> /*before_read*/) {
  need_linux("a spy on reads");
}
ReadSpy::~ReadSpy() = default;
std::function<void(std::size_t)> ReadSpy::slow_disk(std::chrono::milliseconds /*latency*/, double /*bytes_per_s*/) {
  return {};
}

std::vector<std::filesystem::path> paths_synced_by(const std::function<void()>& /*action*/) {
  need_linux("a spy on syncs");
  return {};
}
int closes_that_fail_during(const std::function<void()>& /*action*/) {
  need_linux("a spy on descriptors");
  return 0;
}
void run_until_killed(int /*nth_call*/, const std::function<void()>& /*action*/) { need_linux("fork"); }

FullDisk::FullDisk() { need_linux("a limit on the size of files"); }
FullDisk::~FullDisk() = default;

WithoutPrivileges::WithoutPrivileges() { need_linux("read-only folders"); }
WithoutPrivileges::~WithoutPrivileges() = default;

}  // namespace hopscope::test
