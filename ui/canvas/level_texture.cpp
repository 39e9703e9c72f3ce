#include "ui/canvas/level_texture.hpp"

namespace hopscope {

void LevelTexture::show(const Picture& picture, const std::shared_ptr<const Buffer>& values) {
  if (shown_.lock() == values) return;
  const int width = picture.request.width;
  const int height = picture.request.height;
  if (!texture_ || width > texture_->width() || height > texture_->height()) {
    // Registering a texture takes milliseconds, so it grows in steps while the window is resized.
    constexpr int step = 256;
    link_.reset();
    texture_ = std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D);
    texture_->setFormat(QOpenGLTexture::R32F);
    texture_->setSize(static_cast<int>(ceil_div(width, step) * step), static_cast<int>(ceil_div(height, step) * step));
    texture_->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    texture_->allocateStorage(QOpenGLTexture::Red, QOpenGLTexture::Float32);
  }
  if (const float* levels = values->host_data()) {
    texture_->setData(0, 0, 0, width, height, 1, QOpenGLTexture::Red, QOpenGLTexture::Float32, levels);
  } else {
    if (!link_ || linked_backend_ != picture.backend) {
      link_.reset();
      linked_backend_ = picture.backend;
      link_ = picture.backend->kernels<PictureKernels>().link_texture(texture_->textureId());
    }
    link_->write(*values, width, height);
  }
  shown_ = values;
}

}  // namespace hopscope
