#include "engine/render/picture.hpp"

#include <algorithm>

#include "engine/render/layers.hpp"
#include "engine/render/stretches.hpp"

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
  if (levels->host_data() != nullptr) return *this;
  const std::size_t count = static_cast<std::size_t>(request.width) * request.height;
  auto copy = std::make_shared<HostBuffer>(count, Backend::Contents::undefined);
  levels->read(0, {copy->data(), count});
  return {request, backend, std::move(copy), histogram, times, contrast, is_whole};
}

HostBuffer::HostBuffer(std::size_t floats, Backend::Contents contents)
    : data_(contents == Backend::Contents::zeros ? std::make_unique<float[]>(floats)
                                                 : std::make_unique_for_overwrite<float[]>(floats)) {}

void HostBuffer::read(std::size_t offset, std::span<float> out) const {
  std::copy_n(data_.get() + offset, out.size(), out.begin());
}

}  // namespace hopscope
