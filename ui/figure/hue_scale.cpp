#include "ui/figure/hue_scale.hpp"

#include <QFontMetrics>
#include <QObject>

#include "engine/picture/false_colour.hpp"
#include "engine/picture/hues.hpp"
#include "ui/figure/index_legend.hpp"

namespace hopscope {
namespace {

/// Round the colour circle at nearly one lightness, and so without an edge where the phase wraps.
const Palette& cyclic_palette() {
  static const Palette palette = palette_through(
      std::array<QRgb, 9>{0x58B8FF, 0xB69CFF, 0xF888DC, 0xFF8C88, 0xF2A63C, 0xB4C83C, 0x4CD88C, 0x14D2DC, 0x58B8FF});
  return palette;
}

const Palette& diverging_palette() {
  static const Palette palette = palette_through(std::array<QRgb, 5>{0x28A0FF, 0x7CC4FF, 0xE8E8E8, 0xFFB866, 0xFF8410});
  return palette;
}

}  // namespace

HueScale HueScale::of(Hue hue, bool is_of_two_inputs) {
  switch (hue) {
    case Hue::frequency: return {diverging_palette(), -2, 2, "Frequency less the pixel's", "−2", "2 bins"};
    case Hue::balance:
      return {
          diverging_palette(), -12, 12, is_of_two_inputs ? "Level, B − A" : "Level less channel 1's", "−12", "12 dB"};
    case Hue::phase_difference:
      return {cyclic_palette(), -180,  180, is_of_two_inputs ? "Phase, B − A" : "Phase less channel 1's",
              "−180°",          "180°"};
    case Hue::coherence: return {diverging_palette(), 0, 1, "Coherence", "0", "1"};
    default: return {cyclic_palette(), -180, 180, "Phase", "−180°", "180°"};
  }
}

void HueScale::tint(std::span<const float> values, QRgb* pixels) const {
  const auto lowest = static_cast<float>(low);
  const auto steps_per_unit = static_cast<float>(256 / (high - low));
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (std::isnan(values[index])) continue;
    const QRgb colour = palette[static_cast<int>(std::clamp((values[index] - lowest) * steps_per_unit, 0.0F, 255.0F))];
    const int grey = qRed(pixels[index]);
    pixels[index] = qRgb(qRed(colour) * grey / 255, qGreen(colour) * grey / 255, qBlue(colour) * grey / 255);
  }
}

void HueScale::paint_legend(Ink& ink, const QRect& line) const {
  const Style& style = ink.style();
  const QFontMetrics metrics(style.font());
  const QString before = QString("%1   %2").arg(QString::fromUtf8(title), QString::fromUtf8(low_label));
  const QString after = QString::fromUtf8(high_label);
  const int gap = style.px(5);

  QRect bar(0, 0, std::min(style.px(110), line.width() / 4), style.px(9));
  bar.moveCenter(line.center());
  bar.moveRight(line.right() - metrics.horizontalAdvance(after) - 2 * gap);
  ink.painter().drawImage(bar, QImage(reinterpret_cast<const uchar*>(palette.data()), 256, 1, QImage::Format_RGB32));
  ink.text(before, line.adjusted(0, 0, bar.left() - gap - line.right(), 0), Qt::AlignRight, style.ink);
  ink.text(after, line.adjusted(bar.right() + gap - line.left(), 0, 0, 0), Qt::AlignLeft, style.ink);
}

QString hue_text_at(const Picture& picture, double seconds, double hz) {
  if (picture.indices) {
    const auto pixel = pixel_at(picture.request, seconds, hz);
    return pixel ? indices_text(picture.indices->at(pixel->x, pixel->y)) : QString();
  }
  const std::optional<double> found = hue_at(picture, seconds, hz);
  if (!found) return {};
  const double value = *found;
  switch (picture.request.hue) {
    case Hue::frequency: return QObject::tr("its sound is at %1 Hz").arg(signed_number(value, 1));
    case Hue::balance: return QObject::tr("balance %1 dB").arg(signed_number(value, 1));
    case Hue::phase_difference: return QObject::tr("phase difference %1°").arg(signed_number(value, 0));
    case Hue::coherence: return QObject::tr("coherence %1").arg(signed_number(value, 2));
    default: return QObject::tr("phase %1°").arg(signed_number(value, 0));
  }
}

}  // namespace hopscope
