#pragma once

#include "engine/render/column_cache.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/picture.hpp"

namespace hopscope {

/// A picture in the making. Draw each pixel column once, in any order, and then finish it.
class Drawing {
 public:
  /// The caches, one for each layer, must outlive it. `sharers` split the back end's budget for columns.
  Drawing(std::shared_ptr<Backend> backend, PictureRequest request, std::vector<ColumnCache>& caches, int sharers,
          const std::stop_token& stop);

  void draw(Range pixels, const std::stop_token& stop, const Progress& progress);
  Picture finish();

 private:
  void draw_layer(std::size_t index, Range pixels, const std::stop_token& stop, const Progress& progress);

  std::shared_ptr<Backend> backend_;
  PictureRequest request_;
  std::vector<ColumnCache>* caches_;
  std::vector<Layer> layers_;
  std::vector<std::int64_t> capacities_;  ///< Of the caches, in columns.
  std::shared_ptr<Buffer> levels_;
  StageTimes times_;
  double total_ms_ = 0;
};

}  // namespace hopscope
