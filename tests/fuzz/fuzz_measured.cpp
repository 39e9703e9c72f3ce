#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "tests/fuzz/checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("hopscope-fuzz-{}", getpid());
  std::ofstream(path, std::ios::binary) << std::string_view(reinterpret_cast<const char*>(data), size);
  hopscope::test::check_measured_file(path);
  std::filesystem::remove(path);
  return 0;
}
