#include <gtest/gtest.h>

#include "tests/ui/features/sound/sound_server.hpp"
#include "ui/shell/application.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  hopscope::test::SoundServer::reserve();
  qputenv("HOPSCOPE_SOFTWARE_GL", "1");  // So that the shader is tested without a GPU too.
  const hopscope::Application application(argc, argv);
  const int status = RUN_ALL_TESTS();
  hopscope::test::SoundServer::stop();
  return status;
}
