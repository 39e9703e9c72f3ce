#include "engine/sharpness/first_look.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/decades.hpp"

namespace hopscope {
namespace {

/// The darkest colours cannot be told from black.
constexpr double dark_share = 0.1;

/// The pixel columns that show the recording itself. A frame that reaches past an end or into a gap sees the sound
/// break off, which is a click.
std::vector<int> inner_columns(const PictureRequest& request) {
  const auto reach =
      static_cast<std::int64_t>(std::ceil(request.analysis.size / 2.0 / request.samples_per_pixel())) + 1;
  std::vector<Range> outside = request.blank_pixels();
  outside.insert(outside.end(), {Range{0, 0}, Range{request.width, request.width}});

  std::vector<int> columns;
  for (int x = 0; x < request.width; ++x) {
    const auto is_near = [&](Range run) { return x >= run.begin - reach && x < run.end + reach; };
    if (std::ranges::none_of(outside, is_near)) columns.push_back(x);
  }
  return columns;
}

/// How many rows from the top have nothing as loud as this.
int dark_rows(const Picture& picture, const std::vector<int>& columns, double least_lit_db) {
  const PictureRequest& request = picture.request;
  for (int y = 0; y < request.height; ++y) {
    const auto row = picture.host_levels().subspan(static_cast<std::size_t>(y) * request.width, request.width);
    if (std::ranges::any_of(columns, [&](int x) { return row[x] >= least_lit_db; })) return y;
  }
  return request.height;
}

/// Up to a whole or half number in its first two digits: 7.5, 11 or 45.
double rounded_up(double hz) {
  const double decade = power_of_ten(std::floor(std::log10(hz)));
  const double step = decade * (hz < 3 * decade ? 0.1 : 0.5);
  return std::ceil(hz / step) * step;
}

/// Of a rectangle that may reach past the picture.
float peak_db(const Picture& picture, Range xs, Range ys) {
  const PictureRequest& request = picture.request;
  float peak = -std::numeric_limits<float>::infinity();
  for (auto y = std::max<std::int64_t>(0, ys.begin); y < std::min<std::int64_t>(request.height, ys.end); ++y) {
    for (auto x = std::max<std::int64_t>(0, xs.begin); x < std::min<std::int64_t>(request.width, xs.end); ++x)
      peak = std::max(peak, picture.host_levels()[y * request.width + x]);
  }
  return peak;
}

/// Noise and echoes differ between any two microphones, so the peaks of small tiles are compared, and faint ones more
/// loosely. A single tile with a sound that the other channel lacks is enough.
bool adds_nothing_to(const Picture& picture, const Picture& other, DbRange range) {
  constexpr int tile_px = 32;
  constexpr int slack_px = 2;  // Stacked pictures may differ by a row, which moves a sound across a tile's edge.
  constexpr double most_loud_excess_db = 10;
  constexpr double most_faint_excess_db = 20;
  const double least_loud_db = std::lerp(range.low, range.high, 0.65);

  for (int top = 0; top < picture.request.height; top += tile_px) {
    for (int left = 0; left < picture.request.width; left += tile_px) {
      const double own_db = peak_db(picture, {left, left + tile_px}, {top, top + tile_px});
      const double other_db =
          peak_db(other, {left - slack_px, left + tile_px + slack_px}, {top - slack_px, top + tile_px + slack_px});
      const double excess_db = own_db - std::max(other_db, range.low);
      if (excess_db > (own_db >= least_loud_db ? most_loud_excess_db : most_faint_excess_db)) return false;
    }
  }
  return true;
}

}  // namespace

FirstLook FirstLook::of(std::span<const Picture> pictures, DbRange range) {
  constexpr double least_dark_share = 0.25;
  constexpr double headroom = 1.04;
  const PictureRequest& request = pictures.front().request;
  const std::vector<int> columns = inner_columns(request);
  std::vector<int> dark;
  for (const Picture& picture : pictures)
    dark.push_back(dark_rows(picture, columns, std::lerp(range.low, range.high, dark_share)));

  FirstLook look;
  const int fewest_dark = std::ranges::min(dark);
  if (fewest_dark == request.height) return look;

  if (!request.signal.is_complex()) {
    const double top_hz = rounded_up(headroom * request.view.frequency_at(1 - 1.0 * fewest_dark / request.height));
    if (request.view.fraction_of_frequency(top_hz) <= 1 - least_dark_share) look.top_hz = top_hz;
  }

  if (pictures.size() != 2) return look;
  look.is_other_channel_silent = std::ranges::max(dark) == request.height;
  const auto look_alike = [&] {
    return adds_nothing_to(pictures[0], pictures[1], range) && adds_nothing_to(pictures[1], pictures[0], range);
  };
  if (look.is_other_channel_silent || look_alike())
    look.channel = pictures[dark[0] == request.height ? 1 : 0].request.signal.channel;
  return look;
}

}  // namespace hopscope
