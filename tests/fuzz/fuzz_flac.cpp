#include "tests/fuzz/flac_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hopscope::test::check_flac_bytes({reinterpret_cast<const char*>(data), size});
  return 0;
}
