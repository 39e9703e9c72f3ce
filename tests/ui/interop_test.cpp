#include <QOpenGLFunctions_3_3_Core>

#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/canvas/gl_window.hpp"
#include "ui/canvas/level_texture.hpp"

namespace hopscope::test {
namespace {

TEST(Interop, TheTextureHoldsTheCpusPicture) {
  const auto gpu = gpu_or_skip();
  if (!gpu) return;
  GlWindow window({});
  ASSERT_TRUE(window.make_current());
  QOpenGLFunctions_3_3_Core gl;
  ASSERT_TRUE(gl.initializeOpenGLFunctions());
  LevelTexture texture;
  for (const int width : {333, 200, 1111}) {
    const auto request = whole(signal_of(SynthSpec::demo()), {}, width, 401);
    const Picture picture = Renderer().render(gpu, request);
    ASSERT_EQ(picture.levels->host_data(), nullptr);
    texture.show(picture);
    const std::ptrdiff_t pitch = texture.texture().width();
    std::vector<float> texels(pitch * texture.texture().height());
    texture.texture().bind();
    gl.glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, texels.data());
    const Levels expected(Renderer().render(make_cpu_backend(CpuKernel::fftw), request));
    Levels actual = expected;
    for (std::ptrdiff_t y = 0; y < 401; ++y) std::copy_n(&texels[y * pitch], width, &actual.db[y * width]);
    EXPECT_LT(amplitude_error(actual, expected), 5e-6);
  }
}

/// A GPU that is lost on its first use.
class LostGpu final : public Backend {
 public:
  bool is_gpu() const override { return true; }
  std::string description() const override { return "lost"; }
  std::size_t column_budget_bytes() const override { return 1 << 20; }
  double estimate_column_ms(const ColumnJob& /*job*/) const override { return 1e-6; }
  std::shared_ptr<Buffer> allocate(std::size_t /*floats*/, Contents /*contents*/) override { fail(); }
  StageTimes analyse(const ColumnJob& /*job*/, Range /*columns*/, Buffer& /*out*/, std::int64_t /*slot*/,
                     const std::stop_token& /*stop*/) override {
    fail();
  }
  void compose(const ComposeJob& /*job*/, const Buffer& /*columns*/, Buffer& /*picture*/) override { fail(); }
  LevelHistogram finish(Buffer& /*picture*/, int /*width*/, int /*height*/, Background /*background*/) override {
    fail();
  }
  std::unique_ptr<TextureLink> link_texture(unsigned /*texture*/) override { fail(); }

 private:
  [[noreturn]] static void fail() { throw BackendError("the device fell off the bus"); }
};

using Fallback = WindowTest;

TEST_F(Fallback, TheFirstPictureDoesNotWaitForCudaAndAFailureGoesOnWithTheCpu) {
  std::atomic<bool> released = false;
  start(std::make_unique<Engine>(BackendChoice::automatic, [&released] {
    released.wait(false);
    return std::make_shared<LostGpu>();
  }));
  window->start_gpu();
  open(SynthSpec::demo());
  EXPECT_EQ(engine->gpu_state(), Engine::GpuState::starting);
  released = true;
  released.notify_all();
  ASSERT_TRUE(wait_until([&] { return !banner().empty(); }));
  EXPECT_THAT(banner(), testing::HasSubstr("the CPU has taken over: the device fell off the bus"));
  key(Qt::Key_BracketRight);
  EXPECT_EQ(canvas().path(), "cpu");
  EXPECT_EQ(canvas().pictures().front().request.analysis.size, 4096);
}

}  // namespace
}  // namespace hopscope::test
