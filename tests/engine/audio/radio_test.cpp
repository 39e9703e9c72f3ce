#include <random>

#include "tests/fuzz/radio_checks.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

TEST(Sigmf, DamagedMetadataOpensSoundlyOrIsRefused) {
  const std::string seed = R"({"global":{"core:datatype":"ci16_le","core:sample_rate":1000,"core:offset":5,"x:y":[1]},
    "captures":[{"core:sample_start":5,"core:frequency":1e6,"core:datetime":"2024-01-01T00:00:00.000Z"},
    {"core:sample_start":300,"core:frequency":2e6,"core:global_index":900,"core:header_bytes":8}],
    "annotations":[{"core:sample_start":20,"core:sample_count":700,"core:freq_lower_edge":1e6,"x:z":{"a":2}}]})";
  const std::array<std::string, 8> likely{"9", "99999999999", "-", "e30", "0", "", "\"", "null"};
  const Scratch scratch;
  std::mt19937 random(5);
  int opened = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string bytes = seed;
    for (int change = trial % 3; change >= 0; --change) {
      const std::size_t digit = bytes.find_first_of("0123456789", random() % bytes.size());
      bytes.replace(std::min(digit, bytes.size() - 1), random() % 2, likely.at(random() % likely.size()));
    }
    opened += check_radio_bytes(bytes, scratch / "damaged") ? 1 : 0;
  }
  EXPECT_GT(opened, 100);
  EXPECT_LT(opened, 550);
}

}  // namespace
}  // namespace hopscope::test
