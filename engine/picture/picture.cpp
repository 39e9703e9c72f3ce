#include "engine/picture/picture.hpp"

#include <algorithm>

#include "engine/picture/layers.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {

PictureRequest PictureRequest::of_minus() const {
  return {.signal = minus.value().signal,
          .analysis = minus.value().analysis,
          .view = view,
          .width = width,
          .height = height,
          .background = background,
          .preview = preview,
          .interpolation = interpolation,
          .tilt_db = tilt_db,
          .summaries = minus.value().summaries,
          .calibration = minus.value().calibration};
}

std::vector<Range> PictureRequest::blank_pixels() const {
  std::vector<Range> runs = hopscope::blank_pixels(*signal.recording->gaps(), pixel_grid(*this));
  if (!minus) return runs;
  std::ranges::copy(of_minus().blank_pixels(), std::back_inserter(runs));
  return Gaps(std::move(runs)).all();
}

Picture Picture::on_host() const {
  Picture fetched = *this;
  const std::size_t pixels = static_cast<std::size_t>(request.width) * request.height;
  fetched.levels = HostBuffer::fetch(levels, pixels);
  if (hues) fetched.hues = HostBuffer::fetch(hues, pixels);
  return fetched;
}

}  // namespace hopscope
