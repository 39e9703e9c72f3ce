#pragma once

#include <map>

#include "engine/picture/layers.hpp"
#include "engine/scan/frame_reader.hpp"

namespace hopscope {

/// Each layer's share of a picture. At every pixel the shares add up to 1, which keeps a tone's level.
struct LayerShares {
  std::vector<std::vector<float>> of_layer;  ///< [band][cell]; empty for a layer that has no share anywhere.
  int cells = 0;
  std::vector<float> cell_of_pixel;
  std::vector<float> band_of_row;

  ShareMap map(std::size_t layer, PixelRange pixels) const {
    return {.shares = of_layer[layer],
            .cells = cells,
            .cell_of_pixel = std::span(cell_of_pixel).subspan(pixels.begin, pixels.size()),
            .band_of_row = band_of_row};
  }
};

/// Finds which of several sizes is the sharpest in each region of a picture.
///
/// As densities, all sizes spread the same energy over a region, and the one that spreads it least has the smallest sum
/// of amplitudes. The regions are fixed to the signal and reach past the view, so a pan changes none of the choices,
/// and their sums are kept for it. One thread at a time may use a chooser.
class SizeChooser {
 public:
  LayerShares choose(const PictureRequest& request, std::span<const Layer> layers, const FrameReader& reader,
                     StageTimes& times);

 private:
  /// All that the sums depend on, apart from the size.
  struct Key {
    Signal signal;
    Window window;
    int base_size = 0;
    double pixel_samples = 0;
    bool operator==(const Key&) const = default;
  };
  /// For one size: the mean amplitude of each band, by cell.
  using Cells = std::map<std::int64_t, std::vector<float>>;

  std::int64_t cell_samples() const;
  void measure(int size, Range cells, const FrameReader& reader, StageTimes& times);

  Key key_;
  std::map<int, Cells> known_;
};

}  // namespace hopscope
