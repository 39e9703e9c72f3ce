#pragma once

#include <QOpenGLTexture>

#include "engine/picture/picture.hpp"

namespace hopscope {

/// A GL_R32F texture that holds a picture's levels, or its hues. Make, use and destroy it with its GL context current.
class LevelTexture {
 public:
  /// Does nothing if the picture is there already. One in GPU memory is written by a kernel and never crosses to the
  /// host; where that cannot be done, this throws BackendError.
  void show(const Picture& picture) { show(picture, picture.levels); }
  void show(const Picture& picture, const std::shared_ptr<const Buffer>& values);
  QOpenGLTexture& texture() { return *texture_; }

 private:
  std::unique_ptr<QOpenGLTexture> texture_;
  std::shared_ptr<Backend> linked_backend_;
  std::unique_ptr<TextureLink> link_;  ///< After the texture, so that it is unregistered first.
  std::weak_ptr<const Buffer> shown_;
};

}  // namespace hopscope
