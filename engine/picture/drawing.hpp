#pragma once

#include "engine/picture/column_cache.hpp"
#include "engine/picture/size_chooser.hpp"

namespace hopscope {

/// What one drawing leaves for the next.
struct DrawingMemory {
  std::vector<ColumnCache> caches;  ///< One for each layer.
  SizeChooser chooser;
  std::vector<float> summary_columns;  ///< Kept only for its memory.
};

/// A picture in the making. Draw each pixel column once, in any order, and then finish it.
class Drawing {
 public:
  /// The memory must outlive it. `sharers` split the back end's budget for columns.
  Drawing(std::shared_ptr<Backend> backend, PictureRequest request, DrawingMemory& memory, int sharers,
          const std::stop_token& stop);

  /// The reader must be of the same back end.
  void draw(PixelRange pixels, const FrameReader& reader);
  Picture finish();
  /// Finishes it as its difference from a picture of the same back end.
  Picture finish_less(const Picture& other);

 private:
  void draw_summary(const Layer& layer, PixelRange pixels, const FrameReader& reader);
  ComposeJob compose_job(const Layer& layer, PixelRange pixels, std::span<const std::int32_t> slots) const;
  /// A layer's place among those that share their pixels with it.
  struct Share {
    std::shared_ptr<const LayerShares> among;
    std::size_t place = 0;
  };

  void choose_sizes(const FrameReader& reader);
  void draw_layer(std::size_t index, PixelRange pixels, const FrameReader& reader);

  PictureKernels& kernels() const { return backend_->kernels<PictureKernels>(); }

  std::shared_ptr<Backend> backend_;
  PictureRequest request_;
  DrawingMemory* memory_;
  std::vector<Layer> layers_;
  std::vector<Share> shares_;  ///< Where the layers compete, from the first draw on.
  std::size_t budget_bytes_;
  std::shared_ptr<Buffer> levels_;
  StageTimes times_;
  double total_ms_ = 0;
  bool is_whole_ = true;
};

}  // namespace hopscope
