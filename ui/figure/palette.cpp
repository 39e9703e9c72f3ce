#include "ui/figure/palette.hpp"

#include <QFile>

// Resources in a static library are linked only where something names them, outside any namespace.
static void link_resources() { Q_INIT_RESOURCE(resources); }

#include "ui/figure/hue_scale.hpp"

namespace hopscope {
namespace {

using Palettes = std::array<Palette, EnumNames<Colormap>::names.size()>;

Palettes load_palettes() {
  link_resources();
  Palettes palettes{};
  for (std::size_t map = 0; map < palettes.size(); ++map) {
    QFile file(QString(":/palettes/%1.txt").arg(EnumNames<Colormap>::names.at(map)));
    const QByteArray bytes = file.open(QIODevice::ReadOnly) ? QByteArray::fromHex(file.readAll()) : QByteArray();
    for (int i = 0; i < 256; ++i) {
      const int gray = static_cast<Colormap>(map) == Colormap::gray_r ? 255 - i : i;
      const auto part = [&](int index) { return bytes.isEmpty() ? gray : static_cast<uchar>(bytes.at(3 * i + index)); };
      palettes.at(map).at(i) = qRgb(part(0), part(1), part(2));
    }
  }
  return palettes;
}

}  // namespace

const Palette& palette_of(Colormap colormap) {
  static const Palettes palettes = load_palettes();
  return palettes.at(static_cast<std::size_t>(colormap));
}

Palette palette_through(std::span<const QRgb> stops) {
  Palette colours{};
  for (std::size_t index = 0; index < colours.size(); ++index) {
    const double place = (static_cast<double>(index) + 0.5) / colours.size() * static_cast<double>(stops.size() - 1);
    const auto stop = static_cast<std::size_t>(place);
    const auto part = [&](int (*of)(QRgb)) {
      return qRound(std::lerp(of(stops[stop]), of(stops[stop + 1]), place - static_cast<double>(stop)));
    };
    colours.at(index) = qRgb(part(qRed), part(qGreen), part(qBlue));
  }
  return colours;
}

const Palette& difference_palette() {
  static const Palette palette =
      palette_through(std::array<QRgb, 7>{0x12356B, 0x2F78BC, 0x92C0E0, 0xF3F3F1, 0xF0AC8E, 0xCB4B3B, 0x6B0F1F});
  return palette;
}

void colourise(std::span<const float> levels, DbRange range, const Palette& palette, QRgb* out) {
  const auto low = static_cast<float>(range.low);
  const auto per_db = static_cast<float>(std::min(256 / (range.high - range.low), 1e6));  // Keeps steps within an int.
  // Clamped as integers, since comparing floats would branch on every pixel of noise.
  for (const float db : levels) *out++ = palette[std::clamp(static_cast<int>((db - low) * per_db), 0, 255)];
}

void colourise(const Picture& picture, Range pixels, DbRange range, const Palette& palette, QRgb* out) {
  const auto levels = picture.host_levels().subspan(pixels.begin, pixels.size());
  colourise(levels, range, palette, out);
  if (!picture.hues) return;
  const std::span hues(picture.hues->host_data() + pixels.begin, levels.size());
  if (!picture.indices) return HueScale::of(picture.request.hue).tint(hues, out);
  for (std::size_t index = 0; index < hues.size(); ++index) {
    if (!std::isnan(hues[index])) out[index] = qRgb(0, 0, 0) | static_cast<QRgb>(hues[index]);
  }
}

QImage colourise(const Picture& picture, DbRange range, const Palette& palette) {
  QImage image(picture.request.width, picture.request.height, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  colourise(picture, {0, std::ssize(picture.host_levels())}, range, palette, reinterpret_cast<QRgb*>(image.bits()));
  return image;
}

}  // namespace hopscope
