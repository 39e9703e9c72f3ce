#include "engine/cuda/device_buffer.hpp"
#include "engine/cuda/kernels.hpp"

#include <cuda_gl_interop.h>

namespace hopscope::cuda {
namespace {

/// Lends the texture to CUDA as a surface.
class Mapping {
 public:
  Mapping(cudaGraphicsResource_t resource, const Stream& stream) : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_.get()), "map the texture");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (surface_ != 0) cudaDestroySurfaceObject(surface_);
    cudaGraphicsUnmapResources(1, &resource_, stream_.get());
  }

  cudaSurfaceObject_t make_surface() {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_, 0, 0), "map the texture");
    check(cudaCreateSurfaceObject(&surface_, &description), "make a surface");
    return surface_;
  }

 private:
  cudaGraphicsResource_t resource_;
  const Stream& stream_;
  cudaSurfaceObject_t surface_ = 0;
};

class GlTextureLink final : public TextureLink {
 public:
  explicit GlTextureLink(unsigned texture) {
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "share a texture with this OpenGL context");
    resource_.reset(resource);
  }

  void write(const Buffer& picture, int width, int height) override {
    Mapping mapping(resource_.get(), stream_);
    write_surface(DeviceBuffer::floats_of(picture), width, height, mapping.make_surface(), stream_);
    stream_.synchronize();  // The caller may release the picture next.
  }

 private:
  Stream stream_{-1};  ///< Ahead of any analysis, since the GUI thread is waiting.
  std::unique_ptr<cudaGraphicsResource, Deleter<cudaGraphicsUnregisterResource>> resource_;
};

}  // namespace

std::unique_ptr<TextureLink> make_texture_link(unsigned texture) { return std::make_unique<GlTextureLink>(texture); }

}  // namespace hopscope::cuda
