#include "engine/picture/hues.hpp"

#include "engine/cross/hue_kernels.hpp"
#include "engine/cross/transfer.hpp"
#include "engine/picture/layers.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

/// One frame is always coherent with another, so a pixel takes at least this many, a quarter of their size apart.
constexpr std::int64_t fewest_coherence_frames = 32;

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

ColumnJob sums_for(const PictureRequest& request, const Layer& layer) {
  const int bins = std::max(1, std::ranges::max(layer.rows, {}, &RowBins::end).end);
  const Signal& own = request.signal;
  if (request.hue == Hue::phase) return layer.job.crossed_with(std::nullopt, bins);
  // From one sample to the next, the phase turns by the frequency.
  if (request.hue == Hue::frequency) return layer.job.crossed_with(Partner{own, 1}, bins);

  Signal a = own;
  Signal b = own;
  if (request.against) {
    a = *request.against;
  } else {
    a.channel = Channel::numbered(1);
    b.channel = Channel::numbered(std::max(2, own.channel.number()));
  }
  // The frames and their gaps are planned on B, whose picture it is.
  ColumnJob job = layer.job.crossed_with(Partner{a}, bins);
  job.signal = a;
  job.partner = Partner{b};
  return job;
}

struct HueStrip {
  SampleRange samples;
  PixelRange pixels;
};

/// Each part writes its own strip of the picture.
class HueReducer final : public Reducer<HueStrip, bool> {
 public:
  HueReducer(const PictureRequest& request, const std::stop_token& stop, Buffer& out)
      : request_(request), layer_(hue_layer(request, stop)), sums_(sums_for(request, layer_)), out_(out) {
    for (int y = 0; y < request.height; ++y) {
      const RowBins& row = layer_.rows[y];
      const double middle = request.signal.frequencies().bin_at(request.row_middle_hz(y), request.analysis.fft_size());
      rows_.push_back({row.first, row.end, static_cast<float>(middle - row.first)});
    }
  }

  ScanPlan plan(const Backend& backend) const override {
    return {
        request_.signal, samples_in_pixels(pixel_grid(request_), {0, request_.width}), {}, backend.is_gpu() ? 0 : 2};
  }

  std::optional<HueStrip> next_part(const PartAdvice& advice) override {
    if (next_x_ >= request_.width) return std::nullopt;
    // A CPU's strip stays in its cache, and fills its SIMD lanes unless that would take too much memory.
    constexpr std::int64_t most_floats = 1 << 23;
    constexpr std::int64_t cpu_strip_px = 32;
    const std::int64_t affordable_px = std::max<std::int64_t>(1, most_floats / sums_.values);
    const std::int64_t width = advice.is_for_gpu ? affordable_px : std::min(affordable_px, cpu_strip_px);
    const PixelRange pixels(next_x_, std::min<std::int64_t>(next_x_ + width, request_.width));
    next_x_ = pixels.end;
    return HueStrip{samples_in_pixels(pixel_grid(request_), pixels), pixels};
  }

  bool reduce(const HueStrip& strip, const FrameReader& reader) const override {
    const ColumnRange columns = layer_.pixels.columns(strip.pixels);
    std::vector<std::int32_t> slots;
    for (auto x = strip.pixels.begin; x < strip.pixels.end; ++x) {
      const std::int64_t column = layer_.pixels.of_pixel[x];
      slots.push_back(column == PixelColumns::none ? -1 : static_cast<std::int32_t>(column - columns.begin));
    }

    const HueJob job{.hue = request_.hue,
                     .bins = sums_.values / CrossSums::floats,
                     .size = request_.analysis.size,
                     .fft_size = request_.analysis.fft_size(),
                     .center_bin = request_.signal.frequencies().center_bin(request_.analysis.fft_size()),
                     .first_x = static_cast<int>(strip.pixels.begin),
                     .width = request_.width};
    Backend& backend = reader.backend();
    const auto sums = columns.empty() ? backend.allocate(1, Buffer::Contents::zeros) : reader.columns(sums_, columns);
    backend.kernels<HueKernels>().find_hues(job, slots, rows_, *sums, out_);
    return true;
  }

  void merge(const HueStrip& /*strip*/, bool&& /*is_written*/) override {}

 private:
  const PictureRequest& request_;
  Layer layer_;
  ColumnJob sums_;
  std::vector<HueRow> rows_;
  Buffer& out_;
  std::int64_t next_x_ = 0;
};

}  // namespace

void check_hue_of_two(Hue hue) {
  if (hue == Hue::level || compares_two(hue)) return;
  throw UsageError({"Two inputs are compared by balance, phase-difference or coherence, and ", Setting{"color-by"}, " ",
                    name_of(hue), " is of one alone."});
}

void check_hue(Hue hue, const Recording& recording, const Analysis& analysis, const Recording* other) {
  if (hue == Hue::level) return;
  if (hue == Hue::indices) require_real(recording.frequencies(), {Setting{"color-by"}, " indices"});
  if (is_tint(hue) && analysis.method != Method::stft) {
    throw UsageError({Setting{"color-by"}, " ", name_of(hue), " needs the plain STFT, since ", Setting{"method"}, " ",
                      name_of(analysis.method), " has no phase."});
  }
  if (other != nullptr) {
    check_hue_of_two(hue);
    return require_equal_rates(*other, recording);
  }
  if (compares_two(hue) && recording.channels() < 2) {
    throw UsageError({Setting{"color-by"}, " ", name_of(hue),
                      " needs two channels or the difference of two files, and this input has one channel."});
  }
}

std::shared_ptr<const Buffer> find_hues(const std::shared_ptr<Backend>& backend, const PictureRequest& request,
                                        const std::stop_token& stop, const Progress& progress) {
  const auto pixels = static_cast<std::size_t>(request.width) * request.height;
  auto hues = backend->allocate(pixels, Buffer::Contents::undefined);
  const std::vector<Signal> tunings = tunings_in(request.signal, request.view);
  if (request.signal.recording->tunings().empty()) {
    HueReducer reducer(request, stop, *hues);
    scan(backend, reducer, stop, progress);
    return hues;
  }

  std::vector<float> of_all(pixels, NAN);
  std::vector<float> of_one(pixels);
  for (const Signal& tuning : tunings) {
    PictureRequest own = request;
    own.signal = tuning;
    find_hues(backend, own, stop, progress.step(&tuning - tunings.data(), tunings.size()))->read(0, of_one);
    std::ranges::transform(of_one, of_all, of_all.begin(),
                           [](float one, float all) { return std::isnan(one) ? all : one; });
  }
  hues->write(0, of_all);
  return hues;
}

std::optional<PixelPlace> pixel_at(const PictureRequest& request, double seconds, double hz) {
  const double x = std::floor(request.view.fraction_of_time(seconds) * request.width);
  const double y = std::floor((1 - request.view.fraction_of_frequency(hz)) * request.height);
  if (!(x >= 0 && x < request.width && y >= 0 && y < request.height)) return std::nullopt;
  return PixelPlace{static_cast<int>(x), static_cast<int>(y)};
}

std::optional<double> hue_at(const Picture& picture, double seconds, double hz) {
  const PictureRequest& request = picture.request;
  const auto pixel = pixel_at(request, seconds, hz);
  if (!picture.hues || !pixel) return std::nullopt;
  float value = 0;
  picture.hues->read(static_cast<std::size_t>(pixel->y) * request.width + pixel->x, {&value, 1});
  if (std::isnan(value)) return std::nullopt;
  if (request.hue != Hue::frequency) return value;
  return request.row_middle_hz(pixel->y) + value * request.signal.rate_hz() / request.analysis.size;
}

}  // namespace hopscope
