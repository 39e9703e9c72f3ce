#include "tests/fuzz/checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  hopscope::test::check_option_text(text);
  hopscope::test::check_label_text(text);
  hopscope::test::check_time_text(text);
  return 0;
}
