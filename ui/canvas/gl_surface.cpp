#include <QGuiApplication>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>

#include "engine/base/errors.hpp"
#include "engine/platform/opengl.hpp"
#include "ui/canvas/gl_window.hpp"
#include "ui/canvas/level_texture.hpp"
#include "ui/canvas/surface.hpp"
#include "ui/figure/hue_scale.hpp"

namespace hopscope {
namespace {

class GlSurface final : public Surface {
 public:
  GlSurface(QWidget* parent, Client client)
      : client_(std::move(client)),
        window_(new GlWindow([this](QPainter& painter) { paint(painter); })),
        container_(QWidget::createWindowContainer(window_, parent)) {
    container_->setAcceptDrops(false);
    container_->setFocusPolicy(Qt::NoFocus);
    if (!window_->make_current()) client_.on_unusable("the OpenGL driver refused a context");
  }
  GlSurface(const GlSurface&) = delete;
  GlSurface& operator=(const GlSurface&) = delete;
  ~GlSurface() override {
    window_->make_current();  // Textures must be unregistered from CUDA while their context is current.
    gl_.reset();
  }

  QWidget& widget() override { return *container_; }
  void repaint() override { window_->repaint(); }
  QImage image() override { return window_->image(); }

  void draw(QPainter& painter, const std::vector<Placement>& placements, const Palette& palette) override {
    if (!gl_) return;
    painter.beginNativePainting();
    QOpenGLFunctions& functions = *QOpenGLContext::currentContext()->functions();
    std::array<GLint, 4> viewport{};
    functions.glGetIntegerv(GL_VIEWPORT, viewport.data());
    functions.glDisable(GL_BLEND);
    functions.glEnable(GL_SCISSOR_TEST);
    gl_->vertices.bind();
    gl_->program.bind();
    use_palette(gl_->palette, palette, "palette", palette_unit);
    gl_->textures.resize(placements.size());
    gl_->hue_textures.resize(placements.size());
    for (std::size_t index = 0; index < placements.size(); ++index) {
      const DbRange& range = placements[index].range;
      gl_->program.setUniformValue("low_db", static_cast<float>(range.low));
      gl_->program.setUniformValue("steps_per_db", static_cast<float>(256 / (range.high - range.low)));
      try {
        use_hues(gl_->hue_textures[index], *placements[index].picture);
        draw_picture(gl_->textures[index], placements[index], viewport[3]);
      } catch (const BackendError& error) {
        client_.on_no_interop(QString::fromUtf8(error.what()));
      }
    }
    functions.glDisable(GL_SCISSOR_TEST);
    gl_->program.release();
    gl_->vertices.release();
    painter.endNativePainting();
  }

 private:
  void paint(QPainter& painter) {
    if (!std::exchange(initialised_, true)) {
      painter.beginNativePainting();
      make_resources();
      painter.endNativePainting();
    }
    client_.paint(painter);
  }

  void make_resources() {
    gl_ = std::make_unique<Resources>();
    palette_of(Colormap::gray);  // Also makes the resources with the shaders available.
    if (!gl_->program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert") ||
        !gl_->program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/picture.frag") ||
        !gl_->program.link() || !gl_->vertices.create()) {
      gl_.reset();
      client_.on_unusable("the OpenGL driver refused the picture's shader");
      return;
    }
    for (QOpenGLTexture* const texture : {&gl_->palette.texture, &gl_->hue_palette.texture}) {
      texture->setFormat(QOpenGLTexture::RGBA8_UNorm);
      texture->setSize(256, 1);
      texture->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
      texture->allocateStorage();
    }
  }

  // The levels have the first texture unit.
  static constexpr int palette_unit = 1;
  static constexpr int hue_unit = 2;
  static constexpr int hue_palette_unit = 3;

  struct PaletteTexture {
    QOpenGLTexture texture{QOpenGLTexture::Target2D};
    const Palette* shown = nullptr;
  };

  struct Resources {
    QOpenGLShaderProgram program;
    QOpenGLVertexArrayObject vertices;
    PaletteTexture palette;
    PaletteTexture hue_palette;
    // One for each placement.
    std::vector<LevelTexture> textures;
    std::vector<LevelTexture> hue_textures;
  };

  void use_palette(PaletteTexture& held, const Palette& palette, const char* uniform, int unit) {
    held.texture.bind(unit);
    if (std::exchange(held.shown, &palette) != &palette)
      held.texture.setData(QOpenGLTexture::BGRA, QOpenGLTexture::UInt32_RGBA8_Rev, palette.data());
    gl_->program.setUniformValue(uniform, unit);
  }

  void use_hues(LevelTexture& hues, const Picture& picture) {
    gl_->program.setUniformValue("has_hues", picture.hues ? 1 : 0);
    if (!picture.hues) return;
    gl_->program.setUniformValue("are_hues_colours", picture.indices ? 1 : 0);
    const HueScale scale = HueScale::of(picture.request.hue);
    use_palette(gl_->hue_palette, scale.palette, "hue_palette", hue_palette_unit);
    QOpenGLContext::currentContext()->functions()->glActiveTexture(GL_TEXTURE0 + hue_unit);
    hues.show(picture, picture.hues);
    hues.texture().bind(hue_unit);
    gl_->program.setUniformValue("hues", hue_unit);
    gl_->program.setUniformValue("lowest_hue", static_cast<float>(scale.low));
    gl_->program.setUniformValue("steps_per_hue", static_cast<float>(256 / (scale.high - scale.low)));
  }

  void draw_picture(LevelTexture& levels, const Placement& placement, int surface_height) {
    QOpenGLFunctions& functions = *QOpenGLContext::currentContext()->functions();
    functions.glActiveTexture(GL_TEXTURE0);
    levels.show(*placement.picture);
    levels.texture().bind(0);
    const QRectF& target = placement.target;
    const QRect visible = (target & placement.clip).toRect();
    const QSizeF size(placement.picture->request.width, placement.picture->request.height);
    const QPointF scale(size.width() / target.width(), size.height() / target.height());
    // OpenGL counts rows from the bottom, and the picture from the top.
    gl_->program.setUniformValue("size", size);
    gl_->program.setUniformValue("texel_origin",
                                 QPointF(-target.left() * scale.x(), (surface_height - target.top()) * scale.y()));
    gl_->program.setUniformValue("texels_per_pixel", QPointF(scale.x(), -scale.y()));
    functions.glScissor(visible.left(), surface_height - visible.top() - visible.height(), visible.width(),
                        visible.height());
    functions.glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  Client client_;
  GlWindow* window_;  ///< Owned by the container.
  std::unique_ptr<QWidget> container_;
  std::unique_ptr<Resources> gl_;
  bool initialised_ = false;
};

}  // namespace

QString opengl_problem() {
  if (qEnvironmentVariableIntValue("HOPSCOPE_NO_GL") != 0) return "HOPSCOPE_NO_GL is set";
  const QString platform = QGuiApplication::platformName();
#if QT_CONFIG(xcb)
  // Qt 6.4 also gives this interface, though not a working one, for the offscreen platform.
  const auto* const x11 = platform == "xcb" ? qGuiApp->nativeInterface<QNativeInterface::QX11Application>() : nullptr;
  if (x11 != nullptr && !has_glx_driver(x11->display())) return "this display has no OpenGL";
#endif
  QOpenGLContext context;
  context.setFormat(opengl_format());
  if (platform == "offscreen" || platform == "minimal" || !context.create()) return "this display has no OpenGL";
  QOffscreenSurface surface;
  surface.setFormat(opengl_format());
  surface.create();
  const bool usable =
      !context.isOpenGLES() && context.format().version() >= qMakePair(3, 3) && context.makeCurrent(&surface);
  if (!usable) return "this display has no desktop OpenGL 3.3";
  const QByteArray renderer(reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER)));
  context.doneCurrent();
  // Plain painting is several times faster than emulated OpenGL, and leaves the cores to the analysis.
  const bool emulated = renderer.contains("llvmpipe") || renderer.contains("softpipe");
  return emulated && qEnvironmentVariableIntValue("HOPSCOPE_SOFTWARE_GL") == 0
             ? "this display's OpenGL runs in software"
             : "";
}

std::unique_ptr<Surface> make_gl_surface(QWidget* parent, Surface::Client client) {
  return std::make_unique<GlSurface>(parent, std::move(client));
}

}  // namespace hopscope
