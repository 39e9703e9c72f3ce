#include "ui/features/search/thumbnails.hpp"

namespace hopscope {
namespace {

/// A table may give a point, or a band that the recording does not have.
Box box_to_show(const Signal& signal, Box box) {
  constexpr double least_samples = 256;
  const FrequencyAxis axis = signal.frequencies();
  box.end_s = std::max(box.end_s, box.start_s + least_samples / signal.rate_hz());
  if (box.low_hz >= box.high_hz || !axis.meets(box.low_hz, box.high_hz))
    return {box.start_s, box.end_s, axis.lowest_hz, axis.highest_hz};
  return {box.start_s, box.end_s, axis.clamp(box.low_hz), axis.clamp(box.high_hz)};
}

PictureRequest request_for(const Signal& signal, const Box& box, QSize size) {
  const double more_s = box.duration_s() / 4;
  const double more_hz = (box.high_hz - box.low_hz) / 8 + 1;
  const Example example{signal, box};
  const FrequencyAxis axis = signal.frequencies();
  // More bins than the picture has rows would only blur it in time.
  const double most_size = 4 * size.height() * signal.rate_hz() / (box.high_hz - box.low_hz);
  int window = Matcher::size_for({&example, 1});
  while (window > most_size && window > 32) window /= 2;
  return {.signal = signal,
          .analysis = {.size = window},
          .view = {{std::max(0.0, box.start_s - more_s), box.end_s + more_s, axis.clamp(box.low_hz - more_hz),
                    axis.clamp(box.high_hz + more_hz)}},
          .width = size.width(),
          .height = size.height(),
          .interpolation = Interpolation::smooth};
}

}  // namespace

Thumbnails::Thumbnails(SearchModels& models, QSize size, QWidget& widget)
    : models_(models), size_(size), widget_(widget) {
  models.workspace.on_change(Aspect::appearance | Aspect::recording, this, [this] { clear(); });
}

void Thumbnails::clear() {
  task_.cancel();
  made_.clear();
  requested_.clear();
  Q_EMIT changed();
}

void Thumbnails::paint(QPainter& painter, const QRect& rect, const Match& match) const {
  const auto found = made_.find(key_for(match));
  if (found == made_.end() || found->second.image.isNull()) return painter.fillRect(rect, models_.pictures.style().gap);
  painter.drawImage(rect, found->second.image);
  painter.setPen(QColor(255, 255, 255, 80));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(QTransform(rect.width(), 0, 0, rect.height(), rect.left(), rect.top()).mapRect(found->second.box) &
                   rect.adjusted(0, 0, -1, -1));
}

void Thumbnails::request(std::vector<Match> matches) {
  constexpr std::size_t most_thumbnails = 1500;
  std::erase_if(matches, [this](const Match& match) { return has(match); });
  if (std::ranges::all_of(matches, [this](const Match& match) { return std::ranges::count(requested_, match) > 0; }))
    return;
  if (made_.size() > most_thumbnails) clear();
  requested_ = matches;

  const auto work = [this, matches, recording = models_.state().side().recording(),
                     size = size_ * TextSize::zoom() * widget_.devicePixelRatioF(), cpu = models_.engine.cpu(),
                     colormap = models_.state().appearance.colormap](const JobControl& job) {
    for (const Match& match : matches) {
      Thumbnail thumbnail;
      if (const Signal signal = Signal::of(recording, match.channel);
          match.box.start_s >= 0 && match.box.start_s < signal.duration_s()) {
        const PictureRequest request = request_for(signal, box_to_show(signal, match.box), size);
        const Picture picture = Renderer().render(cpu, request, job.stop);
        thumbnail = {colourise(picture, picture.contrast.value_or(DbRange()), palette_of(colormap)),
                     RowMap{QRectF(0, 0, 1, 1), request.view}.rect_of(match.box)};
      }
      job.post([this, key = key_for(match), thumbnail] {
        made_[key] = thumbnail;
        Q_EMIT changed();
      });
    }
    return true;
  };
  task_.run(work, [](bool) {});
}

void show_match(SearchModels& models, const Match& match) {
  constexpr double lengths_around = 6;
  const Box box = box_to_show(Signal::of(models.state().side().recording()), match.box);
  Viewport view = models.state().view;
  const double length_s =
      std::clamp(view.duration_s(), 2 * box.duration_s(), (1 + 2 * lengths_around) * box.duration_s());
  view.start_s = std::max(0.0, (box.start_s + box.end_s - length_s) / 2);
  view.end_s = view.start_s + length_s;
  models.navigator.set_view(view.slid_inside(models.state().limits()), Navigator::Move::jump);
  models.workspace.change(select_box, Selection{.box = box, .channel = match.channel});
}

}  // namespace hopscope
