#include "ui/figure/gap_overlay.hpp"

#include <QObject>

#include "engine/picture/layers.hpp"

namespace hopscope {
namespace {

std::vector<QRect> blank_rects(const RowView& view) {
  const QRect& row = view.row.rect;
  PictureRequest request{
      .signal = Signal::of(view.pane.input->recording), .view = view.viewport(), .width = row.width()};
  if (view.pane.minus) request.minus = view.pane.minus->for_channel(view.row.channel);

  std::vector<QRect> rects;
  for (const Range run : request.blank_pixels())
    rects.emplace_back(row.left() + static_cast<int>(run.begin), row.top(), static_cast<int>(run.size()), row.height());
  return rects;
}

/// Wide gaps only: between narrow ones, stripes would be taken for sound.
void hatch(Ink& ink, const QRect& rect) {
  const int pitch = ink.style().px(14);
  if (rect.width() < 2 * pitch) return;
  QList<QLineF> lines;
  for (int x = -rect.height() / pitch * pitch; x < rect.width(); x += pitch) {  // Cut here, since SVG has no clips.
    const int from = std::max(0, -x);
    const int to = std::min(rect.height(), rect.width() - x);
    lines << QLineF(x + from, rect.height() - from, x + to, rect.height() - to).translated(rect.topLeft());
  }
  ink.painter().setPen(QPen(QColor(128, 136, 150, 50), ink.style().hairline()));
  ink.painter().drawLines(lines);
}

class GapOverlay final : public Overlay {
 public:
  void paint(Ink& ink, const RowView& view) const override {
    const std::vector<QRect> rects = blank_rects(view);
    ink.fill(rects, view.style.gap);

    const QString words = QObject::tr("no recording");
    const QSizeF needed = Ink::chip_size(words, view.style);
    for (const QRect& rect : rects) {
      hatch(ink, rect);
      if (view.row.is_picture() && rect.width() > needed.width() && rect.height() > needed.height())
        ink.text(words, rect, Qt::AlignHCenter, view.style.ink);
    }
    notch_narrow_gaps(ink, view);
  }

 private:
  static void notch_narrow_gaps(Ink& ink, const RowView& view) {
    const Recording& recording = *view.pane.input->recording;
    const RowMap map = view.map();
    const SharedGaps all = recording.gaps();
    const auto gaps = all->within(
        {std::llround(map.view.start_s * recording.rate_hz()), std::llround(map.view.end_s * recording.rate_hz())});
    if (std::ssize(gaps) * view.style.px(6) > view.row.rect.width()) return;

    const auto x_of = [&](std::int64_t sample) { return map.x_of(static_cast<double>(sample) / recording.rate_hz()); };
    std::vector<QRect> notches;
    for (const Range gap : gaps) {
      const QRect notch(qRound(x_of(gap.begin)), view.row.rect.top(), view.style.hairline(), view.style.px(6));
      if (x_of(gap.end) - x_of(gap.begin) < 2) notches.push_back(notch & view.row.rect);
    }
    ink.fill(notches, view.line_colour(200));
  }
};

}  // namespace

std::unique_ptr<Overlay> make_gap_overlay() { return std::make_unique<GapOverlay>(); }

void cover_gaps(QPainter& painter, const RowView& view) {
  Ink(painter, view.style).fill(blank_rects(view), view.style.gap);
}

}  // namespace hopscope
