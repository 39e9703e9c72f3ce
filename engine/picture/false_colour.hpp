#pragma once

#include "engine/picture/picture.hpp"
#include "engine/summaries/index_values.hpp"

/// Pictures whose colours are acoustic indices.
namespace hopscope {

/// A closer view has too few columns of indices, and shows the ordinary picture.
double shortest_indexed_view_s(const Recording& recording);
/// Whether its hue is `indices`, and its view long enough.
bool shows_indices(const PictureRequest& request);

/// The indices behind each pixel of a picture.
class IndexMap {
 public:
  /// `columns` has an IndexColumn for each pixel across.
  IndexMap(const PictureRequest& request, std::vector<float> columns);

  /// The mean of the row's bins.
  IndexValues at(std::int64_t x, std::int64_t y) const;

 private:
  std::vector<float> columns_;
  std::vector<RowBins> rows_;
  double rate_hz_;
};

/// Gives a picture its indices, and their colours as its hues. A preview gets only what has been summarised.
void add_indices(Picture& picture, const std::stop_token& stop, const Progress& progress);

/// Roughly how long that would take.
double estimate_indices_ms(const PictureRequest& request, const Backend& backend, const std::stop_token& stop);

}  // namespace hopscope
