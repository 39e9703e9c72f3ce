#include "ui/features/figures/panel_list.hpp"

#include <QLineEdit>

#include "engine/dsp/format.hpp"
#include "engine/timeline/places.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {

PanelList::PanelList(std::vector<PanelCommand> panels) {
  setFrameShape(QFrame::NoFrame);
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  set_panels(std::move(panels));
}

void PanelList::set_panels(std::vector<PanelCommand> panels) {
  constexpr int most_lines_in_sight = 4;
  panels_ = std::move(panels);
  QWidget* const lines = stacked({});
  const int count = static_cast<int>(panels_.size());
  for (int index = 0; count > 1 && index < count; ++index) lines->layout()->addWidget(make_line(index));
  if (QWidget* const before = takeWidget()) before->deleteLater();  // One of its buttons may have called.
  setWidget(lines);
  setFixedHeight(lines->sizeHint().height() * std::min(count, most_lines_in_sight) / count);
  Q_EMIT changed();
}

QWidget* PanelList::make_line(int index) {
  const PanelCommand& panel = panels_.at(index);
  const QChar letter('A' + index);
  QLabel* const name = plain_label(letter);
  keep_wide_enough(name, "W", 4);

  auto* const words = described(new QLineEdit(QString::fromStdString(panel.words)), tr("Over %1").arg(letter),
                                tr("Your own words over this panel"));
  words->setPlaceholderText(tr("Words over %1, from %2, size %3")
                                .arg(display_text(title_of(*panel.input)),
                                     QString::fromStdString(format_minutes(panel.settings.view.start_s, 2)))
                                .arg(panel.settings.analysis.size));
  connect(words, &QLineEdit::textChanged, this, [this, index](const QString& text) {
    panels_.at(index).words = text.toStdString();
    Q_EMIT changed();
  });

  QToolButton* const earlier =
      icon_button("up", tr("Move %1 forward").arg(letter), tr("Swap it with the one before"), [this, index] {
        std::swap(panels_.at(index - 1), panels_.at(index));
        set_panels(panels_);
      });
  earlier->setEnabled(index > 0);
  QToolButton* const removal =
      icon_button("close", tr("Remove %1").arg(letter), tr("Leave this panel out"), [this, index] {
        panels_.erase(panels_.begin() + index);
        set_panels(panels_);
      });
  QWidget* const line = control_row({name, words, earlier, removal});
  line->layout()->setContentsMargins(0, gap_px / 2, 0, gap_px / 2);
  return line;
}

}  // namespace hopscope
