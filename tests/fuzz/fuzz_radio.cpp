#include <fmt/core.h>
#include <unistd.h>

#include "tests/fuzz/radio_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("hopscope-fuzz-{}", getpid());
  std::filesystem::create_directory(folder);
  hopscope::test::check_radio_bytes({reinterpret_cast<const char*>(data), size}, folder / "radio");
  std::filesystem::remove_all(folder);
  return 0;
}
