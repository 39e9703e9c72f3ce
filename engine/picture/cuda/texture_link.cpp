#include "engine/picture/cuda/texture_link.hpp"

#include "engine/cuda/device_buffer.hpp"

#include <cuda_gl_interop.h>

namespace hopscope::cuda {
namespace {

/// Lends the texture to CUDA.
class Mapping {
 public:
  Mapping(cudaGraphicsResource_t resource, const Stream& stream) : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_.get()), "map the texture");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { cudaGraphicsUnmapResources(1, &resource_, stream_.get()); }

  cudaArray_t array() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0), "map the texture");
    return array;
  }

 private:
  cudaGraphicsResource_t resource_;
  const Stream& stream_;
};

class SurfaceObject {
 public:
  explicit SurfaceObject(cudaArray_t array) : array_(array) {
    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    description.res.array.array = array;
    check(cudaCreateSurfaceObject(&surface_, &description), "make a surface");
  }
  SurfaceObject(const SurfaceObject&) = delete;
  SurfaceObject& operator=(const SurfaceObject&) = delete;
  ~SurfaceObject() { cudaDestroySurfaceObject(surface_); }

  cudaArray_t array() const { return array_; }
  cudaSurfaceObject_t get() const { return surface_; }

 private:
  cudaArray_t array_;
  cudaSurfaceObject_t surface_ = 0;
};

class GlTextureLink final : public TextureLink {
 public:
  explicit GlTextureLink(unsigned texture) {
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "share a texture with this OpenGL context");
    resource_.reset(resource);
    check(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsWriteDiscard), "share a texture");
  }

  void write(const Buffer& picture, int width, int height) override {
    {
      const Mapping mapping(resource_.get(), stream_);
      // A mapping may give another array, but in practice gives the same one every time.
      if (cudaArray_t array = mapping.array(); !surface_ || surface_->array() != array) surface_.emplace(array);
      write_surface(DeviceBuffer::floats_of(picture), width, height, surface_->get(), stream_);
    }
    stream_.synchronize();  // The caller may release the picture next.
  }

 private:
  Stream stream_{-1};  ///< Ahead of any analysis, since the GUI thread is waiting.
  std::unique_ptr<cudaGraphicsResource, Deleter<cudaGraphicsUnregisterResource>> resource_;
  std::optional<SurfaceObject> surface_;
};

}  // namespace

std::unique_ptr<TextureLink> make_texture_link(unsigned texture) { return std::make_unique<GlTextureLink>(texture); }

}  // namespace hopscope::cuda
