#include "engine/picture/hues.hpp"

#include "engine/cross/frame_pair.hpp"
#include "engine/picture/layers.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

/// One frame is always coherent with another, so a pixel takes at least this many, a quarter of their size apart.
constexpr std::int64_t fewest_coherence_frames = 32;

double row_middle_hz(const PictureRequest& request, int y) {
  return request.view.frequency_at(1 - (y + 0.5) / request.height);
}

/// Whole bins of the plain frames, without what only changes levels.
Layer hue_layer(const PictureRequest& request, const std::stop_token& stop) {
  PictureRequest plain{request.signal, request.analysis, request.view, request.width, request.height};
  if (request.hue == Hue::coherence)
    plain.analysis.hop = std::max<std::int64_t>(request.hop(), plain.analysis.size / 4);
  Layer layer = plan_layers(plain, stop).front();

  ColumnGrid& grid = layer.job.grid;
  if (request.hue == Hue::coherence && grid.frames_per_column < fewest_coherence_frames) {
    grid.origin -= static_cast<double>(fewest_coherence_frames - grid.frames_per_column) / 2;
    grid.frames_per_column = fewest_coherence_frames;
  }
  return layer;
}

FramePair frames_for(Hue hue, const Layer& layer) {
  FramePair pair{layer.job, layer.job, std::max(1, std::ranges::max(layer.rows, {}, &RowBins::end).end)};
  if (hue == Hue::phase) {
    pair.b.reset();
  } else if (hue == Hue::frequency) {
    ++pair.b->frames.first_sample;  // From one sample to the next, the phase turns by the frequency.
  } else {
    const Channel own = layer.job.signal.channel;
    pair.a.signal.channel = Channel::numbered(1);
    pair.b->signal.channel = Channel::numbered(std::max(2, own.number()));
  }
  return pair;
}

struct HueStrip {
  SampleRange samples;
  PixelRange pixels;
};

class HueReducer final : public Reducer<HueStrip, std::shared_ptr<const Buffer>> {
 public:
  HueReducer(const PictureRequest& request, const std::stop_token& stop, HostBuffer& out)
      : request_(request), layer_(hue_layer(request, stop)), frames_(frames_for(request.hue, layer_)), out_(out) {
    for (int y = 0; y < request.height; ++y) {
      const RowBins& row = layer_.rows[y];
      const double middle = request.signal.frequencies().bin_at(row_middle_hz(request, y), request.analysis.fft_size());
      rows_.push_back({row.first, row.end, static_cast<float>(middle - row.first)});
    }
  }

  ScanPlan plan(const Backend& backend) const override {
    return {
        request_.signal, samples_in_pixels(pixel_grid(request_), {0, request_.width}), {}, backend.is_gpu() ? 0 : 2};
  }

  std::optional<HueStrip> next_part(const PartAdvice& advice) override {
    if (next_x_ >= request_.width) return std::nullopt;
    const std::int64_t most_sums = advice.is_for_gpu ? 1 << 22 : 1 << 16;
    const std::int64_t width = std::max<std::int64_t>(1, most_sums / std::max(frames_.bins, request_.height));
    const PixelRange pixels(next_x_, std::min<std::int64_t>(next_x_ + width, request_.width));
    next_x_ = pixels.end;
    return HueStrip{samples_in_pixels(pixel_grid(request_), pixels), pixels};
  }

  std::shared_ptr<const Buffer> reduce(const HueStrip& strip, const FrameReader& reader) const override {
    const ColumnRange columns = layer_.pixels.columns(strip.pixels);
    if (columns.empty()) return nullptr;
    std::vector<std::int32_t> slots;
    for (auto x = strip.pixels.begin; x < strip.pixels.end; ++x) {
      const std::int64_t column = layer_.pixels.of_pixel[x];
      slots.push_back(column == PixelColumns::none ? -1 : static_cast<std::int32_t>(column - columns.begin));
    }

    const std::size_t pixels = slots.size() * rows_.size();
    const auto hues = reader.backend().allocate(pixels, Buffer::Contents::undefined);
    const HueJob job{request_.hue, frames_.bins, request_.analysis.size, request_.analysis.fft_size()};
    reader.backend().kernels<CrossKernels>().find_hues(job, slots, rows_, *frames_.sums(columns, reader), *hues);
    return HostBuffer::fetch(hues, pixels);
  }

  void merge(const HueStrip& strip, std::shared_ptr<const Buffer>&& hues) override {
    for (std::int64_t y = 0; y < request_.height; ++y) {
      const std::span line(HostBuffer::floats_of(out_) + y * request_.width + strip.pixels.begin, strip.pixels.size());
      hues ? hues->read(y * line.size(), line) : static_cast<void>(std::ranges::fill(line, NAN));
    }
  }

 private:
  const PictureRequest& request_;
  Layer layer_;
  FramePair frames_;
  std::vector<HueRow> rows_;
  HostBuffer& out_;
  std::int64_t next_x_ = 0;
};

}  // namespace

void check_hue(Hue hue, const Recording& recording, const Analysis& analysis) {
  if (hue == Hue::level) return;
  if (analysis.method != Method::stft) {
    throw UsageError({Setting{"color-by"}, " ", name_of(hue), " needs the plain STFT, since ", Setting{"method"}, " ",
                      name_of(analysis.method), " has no phase."});
  }
  if (needs_two_channels(hue) && recording.channels() < 2)
    throw UsageError({Setting{"color-by"}, " ", name_of(hue), " needs two channels, and this input has one."});
}

std::shared_ptr<const Buffer> find_hues(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                                        const std::stop_token& stop, const Progress& progress) {
  auto hues = std::make_shared<HostBuffer>(static_cast<std::size_t>(request.width) * request.height,
                                           Buffer::Contents::undefined);
  HueReducer reducer(request, stop, *hues);
  scan(backend, reducer, stop, progress);
  return hues;
}

std::optional<double> hue_at(const Picture& picture, double seconds, double hz) {
  const PictureRequest& request = picture.request;
  const double x = std::floor(request.view.fraction_of_time(seconds) * request.width);
  const double y = std::floor((1 - request.view.fraction_of_frequency(hz)) * request.height);
  if (!picture.hues || !(x >= 0 && x < request.width && y >= 0 && y < request.height)) return std::nullopt;
  const double value = picture.hues->host_data()[static_cast<std::size_t>(y * request.width + x)];
  if (std::isnan(value)) return std::nullopt;
  if (request.hue != Hue::frequency) return value;
  return row_middle_hz(request, static_cast<int>(y)) + value * request.signal.rate_hz() / request.analysis.size;
}

}  // namespace hopscope
