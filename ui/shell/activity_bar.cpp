#include "ui/shell/activity_bar.hpp"

#include "engine/dsp/format.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

ActivityBar::ActivityBar(Activities& activities)
    : progress_(described(new QProgressBar, tr("Progress"), tr("Work in the background"))),
      cancel_(button(tr("Cancel"), tr("Stop this work"), [this, &activities] { activities.cancel(QString(title_)); })) {
  cancel_->setFocusPolicy(Qt::TabFocus);  // A click should not take the keys from the picture.
  auto* layout = new QHBoxLayout(this);
  TextSize::follow(this, [this](const QFontMetrics& text) {
    for (QWidget* const part : std::initializer_list<QWidget*>{progress_, cancel_})
      part->setFixedHeight(text.height() + 6);
  });
  layout->setContentsMargins(0, 0, gap_px, 0);
  layout->setSpacing(3);
  layout->addWidget(progress_);
  layout->addWidget(cancel_);
}

void ActivityBar::show_activity(const Activities::Activity& activity) {
  title_ = activity.title;
  progress_->setFixedWidth(fontMetrics().horizontalAdvance(title_ + tr(", 99 min left")) + 2 * gap_px);
  // Qt's own bar for unknown progress has no text, and the title matters more than the motion.
  progress_->setValue(activity.percent.value_or(0));
  progress_->setFormat(activity.percent ? title_ + " %p %" : title_ + "…");
  if (activity.seconds_left)
    progress_->setFormat(title_ + ", " + QString::fromStdString(format_time_left(*activity.seconds_left)));
  cancel_->setAccessibleName(tr("Cancel %1").arg(title_.toLower()));
  show();
}

void ActivityBar::clear() {
  title_.clear();
  cancel_->setAccessibleName(tr("Cancel work"));
  hide();
}

}  // namespace hopscope
