#pragma once

#include "engine/cuda/resources.hpp"
#include "engine/picture/picture_kernels.hpp"

namespace hopscope::cuda {

/// Registers a GL texture for surface writes. The texture's context must be current.
std::unique_ptr<TextureLink> make_texture_link(unsigned texture);

/// Launches the kernel that fills a texture, without waiting.
void write_surface(const float* picture, int width, int height, cudaSurfaceObject_t surface, const Stream& stream);

}  // namespace hopscope::cuda
