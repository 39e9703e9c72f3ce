#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions_3_3_Core>
#include <QOpenGLPaintDevice>

#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/forwarding_backend.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/canvas/gl_window.hpp"
#include "ui/canvas/level_texture.hpp"
#include "ui/figure/ink.hpp"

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
    const auto request = whole(signal_of(mixture()), {}, width, 401);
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

TEST(Outlines, OpenGlDrawsManyAsPlainPaintingDoes) {
  const QRect bounds(0, 0, 200, 100);
  const auto paint = [&](QPaintDevice& device) {
    QPainter painter(&device);
    painter.fillRect(bounds, Qt::white);
    const Style style = Style::of(Theme::dark, 1);
    const std::array rects{QRectF(10, 10, 30, 20), QRectF(60, 40, 50, 30), QRectF(150, 70, 90, 60)};
    Ink(painter, style).outlines(rects, bounds, Qt::green);
  };
  QImage expected(bounds.size(), QImage::Format_RGB32);
  paint(expected);

  GlWindow window({});
  ASSERT_TRUE(window.make_current());
  QOpenGLFramebufferObject target(bounds.size());
  ASSERT_TRUE(target.bind());
  QOpenGLPaintDevice device(bounds.size());
  paint(device);
  const QImage actual = target.toImage();
  for (int y = 0; y < bounds.height(); ++y) {
    for (int x = 0; x < bounds.width(); ++x)
      ASSERT_NEAR(qGreen(actual.pixel(x, y)), qGreen(expected.pixel(x, y)), 2) << x << ", " << y;
  }
}

using Fallback = WindowTest;

TEST_F(Fallback, TheFirstPictureDoesNotWaitForCudaAndAFailureGoesOnWithTheCpu) {
  std::atomic<bool> released = false;
  start(BackendChoice::automatic, [&released] {
    released.wait(false);
    return std::make_shared<FailingGpu>([] { throw BackendError("the device fell off the bus"); });
  });
  context().gpu.start();
  open(mixture());
  EXPECT_EQ(program->engine.gpu_state(), Engine::GpuState::starting);
  released = true;
  released.notify_all();
  ASSERT_TRUE(wait_until([&] { return !banner().empty(); }));
  EXPECT_THAT(banner(), testing::HasSubstr("the CPU has taken over: the device fell off the bus"));
  key(Qt::Key_BracketRight);
  EXPECT_EQ(pictures().path(), "cpu");
  EXPECT_EQ(pictures().pictures().front().request.analysis.size, 4096);
}

}  // namespace
}  // namespace hopscope::test
