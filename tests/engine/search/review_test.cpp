#include "engine/search/review.hpp"

#include <gtest/gtest.h>

#include "tests/engine/timeline/folder_test.hpp"

namespace hopscope::test {
namespace {

TEST(Reviews, AnExampleStaysInItsFileWhereAnotherHasTheSameName) {
  const Folder folder;
  for (const unsigned card : {1U, 2U})
    folder.files.write(std::to_string(card) + "/take.wav", wav16(noise(Folder::rate_hz, card), Folder::rate_hz));
  const Input input = folder.open();
  ASSERT_EQ(input.recording->duration_s(), 2);

  for (const Box box : {Box{0.25, 0.5, 100, 200}, Box{1.25, 1.5, 100, 200}})
    EXPECT_EQ(BoxInFile::of(input, box).on(input), box);
}

}  // namespace
}  // namespace hopscope::test
