#include "ui/features/tiers/tier_bar.hpp"

#include <QKeyEvent>

#include "engine/platform/encoding.hpp"
#include "ui/figure/ink.hpp"

namespace hopscope {
namespace fs = std::filesystem;

TierBar::TierBar(TierModels& models) : models_(models) {
  TierEditing& tiers = models.tiers;
  tier_ = choice_box(tr("Tier"), tr("The tier that is edited (Alt+Up, Alt+Down)"), {});
  tier_->setMinimumContentsLength(9);
  text_ = described(new QLineEdit, tr("Text on the tier"),
                    tr("Enter or Tab goes on to the next, Esc back to the picture. Ctrl+Space plays"));
  text_->installEventFilter(this);
  editing_ =
      control_row({tier_, text_,
                   button(tr("Add a boundary"), tr("At the cursor, or around the selection (Enter)"),
                          [this, &tiers] {
                            tiers.add_boundary();
                            start_typing();
                          }),
                   button(tr("Remove it"), tr("The boundary before the selected interval (Alt+Backspace)"),
                          [&tiers] { tiers.remove_boundary(); }),
                   button(tr("Save as TextGrid…"), tr("All tiers, for Praat"), [this] { Q_EMIT save_requested(); })});
  offer_ = control_row({offer_text_,
                        button(tr("Open its tiers"), tr("They are then kept with the labels"),
                               [this] { Q_EMIT open_requested(offered_); }),
                        button(tr("Not now"), tr("File > Import labels opens it later"),
                               [this] {
                                 offered_.clear();
                                 refresh();
                               }),
                        nullptr});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 3, 0, 0);
  layout->addWidget(editing_);
  layout->addWidget(offer_);

  connect(tier_, &QComboBox::activated, &tiers, &TierEditing::set_current);
  connect(text_, &QLineEdit::editingFinished, this, &TierBar::commit);
  connect(&tiers, &TierEditing::changed, this, &TierBar::refresh);
  connect(&models.loader, &Loader::opened, this, &TierBar::look_for_textgrid);
  models.workspace.on_change(Aspect::recording, this, [this] {
    looking_.cancel();
    offered_.clear();
    refresh();
  });
  refresh();
}

void TierBar::look_for_textgrid(const Input& input) {
  if (!input.spec.is_file()) return;
  const auto look = [recording = input.spec.path](const JobControl&) {
    for (const char* extension : {"TextGrid", "textgrid", "Textgrid"}) {
      fs::path path = fs::path(recording).replace_extension(extension);
      if (std::error_code missing; fs::is_regular_file(path, missing)) return path;
    }
    return fs::path();
  };
  looking_.run(look, [this](const fs::path& path) {
    offered_ = path;
    offer_text_->setText(tr("'%1' lies beside this recording.").arg(display_text(to_utf8(path.filename().string()))));
    refresh();
  });
}

void TierBar::refresh() {
  const TierEditing& tiers = models_.tiers;
  const bool has_tiers = !tiers.tiers().empty();
  editing_->setVisible(has_tiers);
  offer_->setVisible(!has_tiers);
  setVisible(has_tiers || !offered_.empty());
  if (!has_tiers) return;

  QStringList keys;
  for (const Tier& tier : tiers.tiers()) keys << display_text(tier.key);
  tier_->clear();
  tier_->addItems(keys);
  tier_->setCurrentIndex(tiers.current());
  const auto text = tiers.text();
  text_->setReadOnly(!text);
  text_->setPlaceholderText(text ? QString() : tr("Click an interval to type its text"));
  if (!text_->isModified() || !text) text_->setText(QString::fromStdString(text.value_or("")));
}

void TierBar::start_typing() {
  if (text_->isReadOnly()) return;
  text_->setFocus();
  text_->selectAll();
}

void TierBar::commit() {
  if (!text_->isModified()) return;
  text_->setModified(false);
  models_.tiers.set_text(text_->text().toStdString());
}

bool TierBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) return false;
  const auto* const press = static_cast<QKeyEvent*>(event);
  const int key = press->key();
  const bool steps = key == Qt::Key_Return || key == Qt::Key_Enter ||
                     ((key == Qt::Key_Tab || key == Qt::Key_Backtab) && !text_->isReadOnly());
  const bool plays = key == Qt::Key_Space && press->modifiers().testFlag(Qt::ControlModifier);
  if (!steps && !plays && key != Qt::Key_Escape) return false;
  event->accept();
  if (event->type() == QEvent::ShortcutOverride) return true;

  commit();
  if (plays) {
    Q_EMIT play_requested();
  } else if (steps) {
    models_.tiers.step(press->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    text_->selectAll();
  } else {
    Q_EMIT typing_ended();
  }
  return true;
}

}  // namespace hopscope
