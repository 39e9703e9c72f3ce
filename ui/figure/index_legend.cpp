#include "ui/figure/index_legend.hpp"

#include <QFontMetricsF>
#include <QObject>

namespace hopscope {
namespace {

struct KeyEntry {
  QRgb colour;
  const char* words;
  const char* few_words;
};
constexpr std::array<KeyEntry, 5> index_key{{{0xFF0000, "changes fast, like song", "changing"},
                                             {0x00FF00, "short bursts", "bursts"},
                                             {0x0000FF, "many calls", "calls"},
                                             {0xFFFFFF, "all three: a chorus", "all"},
                                             {0x000000, "steady, like wind", "steady"}}};

}  // namespace

void paint_index_key(Ink& ink, const QRect& line) {
  const Style& style = ink.style();
  const QFontMetricsF metrics(style.font());
  const int side = style.px(9);
  const int gap = style.px(5);
  const auto width_of = [&](const char* words) { return side + 4 * gap + qCeil(metrics.horizontalAdvance(words)); };
  int whole_width = 0;
  for (const KeyEntry& entry : index_key) whole_width += width_of(entry.words);

  int x = line.left() + style.hairline();
  for (const KeyEntry& entry : index_key) {
    const char* const words = whole_width <= line.width() ? entry.words : entry.few_words;
    if (x + width_of(words) - 2 * gap > line.right()) return;
    const QRect swatch(x, line.center().y() - side / 2, side, side);
    ink.painter().fillRect(swatch, QColor(entry.colour));
    ink.border(swatch);
    ink.text(words, QRectF(x + side + gap, line.top(), width_of(words) - side - gap, line.height()), Qt::AlignLeft,
             style.ink);
    x += width_of(words);
  }
}

void paint_index_bars(AxisPainter& axes, const QRect& bar, double rate_hz, const Style& style) {
  constexpr std::array whole_titles{"Complexity", "1 − entropy", "Events / min"};
  constexpr std::array short_titles{"ACI", "1 − H", "/ min"};
  const IndexScale scale(rate_hz);
  const int gap = style.px(16);
  const int height = (bar.height() - 2 * gap) / 3;
  if (height < style.px(2 * AxisPainter::text_line)) return;
  const auto& titles = height >= style.px(72) ? whole_titles : short_titles;
  for (int index = 0; index < IndexColumn::indices; ++index) {
    Palette ramp{};
    for (std::size_t step = 0; step < ramp.size(); ++step)
      ramp[step] = qRgb(0, 0, 0) | IndexScale::brightness(static_cast<float>(step) / 255) << (16 - 8 * index);
    axes.colour_bar({bar.left(), bar.top() + index * (height + gap), bar.width(), height}, ramp,
                    {scale.low.at(index), scale.high.at(index)}, titles.at(index));
  }
}

QString indices_text(const IndexValues& values) {
  if (std::isnan(values.front())) return {};
  return QObject::tr("complexity %1, 1 − entropy %2, %3 events/min")
      .arg(signed_number(values[0], 2), signed_number(values[1], 2), signed_number(values[2], 1));
}

}  // namespace hopscope
