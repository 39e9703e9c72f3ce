#pragma once

#include "engine/base/errors.hpp"
#include "engine/picture/picture_kernels.hpp"

namespace hopscope::cpu {

/// On all cores.
class HostPictureKernels final : public PictureKernels {
 public:
  void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) override;
  PictureLevels finish(const FinishJob& job, Buffer& picture) override;
  LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) override;
  std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) override;
  std::unique_ptr<TextureLink> link_texture(unsigned /*texture*/) override {
    throw BackendError("the picture is in host memory");
  }
};

}  // namespace hopscope::cpu
