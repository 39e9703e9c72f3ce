#include "ui/features/search/score_slider.hpp"

#include <QKeyEvent>

#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

constexpr int steps = 160;
constexpr int bars = 40;

}  // namespace

ScoreSlider::ScoreSlider(SearchModels& models) : models_(models) {
  described(this, tr("Threshold"), tr("Hits below this score are hidden. The bars count the hits at each score"));
  setOrientation(Qt::Horizontal);
  setRange(0, steps);
  setSingleStep(2);
  setFocusPolicy(Qt::StrongFocus);
  setFixedWidth(steps + 1);
  setMinimumHeight(24);
  connect(&models.search, &SearchModel::changed, this, &ScoreSlider::follow_search);
  connect(this, &QAbstractSlider::valueChanged, this, [this](int step) {
    const auto [low, high] = models_.search.score_range();
    models_.search.set_threshold(std::lerp(low, high, static_cast<float>(step) / steps));
  });
}

void ScoreSlider::follow_search() {
  const SearchModel& search = models_.search;
  const auto fraction_of = [range = search.score_range()](float score) {
    return (score - range.first) / (range.second - range.first);
  };
  if (std::exchange(counted_, search.matches().size()) != search.matches().size()) {
    counts_.assign(bars, 0);
    for (const Match& match : search.matches())
      ++counts_[std::clamp(static_cast<int>(fraction_of(match.score) * bars), 0, bars - 1)];
  }
  const QSignalBlocker quiet(this);
  setValue(qRound(fraction_of(search.threshold()) * steps));
  update();
}

bool ScoreSlider::event(QEvent* event) {
  const int key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key != Qt::Key_Left && key != Qt::Key_Right) return QAbstractSlider::event(event);
  event->accept();
  return true;
}

void ScoreSlider::mouseMoveEvent(QMouseEvent* event) { setValue(qRound(event->position().x())); }

void ScoreSlider::paintEvent(QPaintEvent* /*event*/) {
  const Style& style = models_.pictures.style();
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  // Logarithmic, so that a few good hits show beside thousands of poor ones.
  const double most = counts_.empty() ? 0 : std::log1p(std::ranges::max(counts_));
  for (int bar = 0; bar < std::ssize(counts_); ++bar) {
    if (counts_[bar] == 0) continue;
    const int length = std::max(2, qRound((height() - 3) * std::log1p(counts_[bar]) / most));
    const int left = bar * steps / bars;
    painter.fillRect(left, height() - length, steps / bars - 1, length,
                     left + 1 >= value() ? style.accent : style.faint_ink);
  }
  painter.fillRect(std::min(value(), steps - 1), 0, 2, height(), hasFocus() ? style.accent : style.ink);
}

}  // namespace hopscope
