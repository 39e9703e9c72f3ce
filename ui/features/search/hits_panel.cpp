#include "ui/features/search/hits_panel.hpp"

#include "ui/features/search/score_slider.hpp"

namespace hopscope {

constexpr std::array hits_of_each_recording{0, 1, 3, 10};

HitsPanel::HitsPanel(SearchModels& models) : models_(models), grid_(new HitGrid(models, models.search, tr("Hits"))) {
  SearchModel& search = models.search;
  name_ = described(new QLineEdit, tr("Name of the hits"), tr("What this hit and later ones like it are labelled as"));
  keep_wide_enough(name_, "nightingale", 14);
  connect(name_, &QLineEdit::editingFinished, this, [this, &search] {
    if (name_->isModified()) search.rename(name_->text().trimmed().toStdString());
    name_->setModified(false);
  });
  connect(name_, &QLineEdit::returnPressed, this,
          [this] { QTimer::singleShot(1, grid_, qOverload<>(&QWidget::setFocus)); });

  few_ = choice_box(tr("Hits of each recording"), tr("Show only each recording's best few"),
                    {tr("All"), tr("Best of each file"), tr("Best 3 of each"), tr("Best 10 of each")});
  few_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(few_, &QComboBox::currentIndexChanged, this,
          [&search](int index) { search.set_best_of_each_file(hits_of_each_recording.at(index)); });

  // After a click the keys are the grid's again.
  const auto grid_button = [this](const QString& text, const QString& tip, const std::function<void()>& act) {
    QPushButton* made = button(text, tip, [this, act] {
      act();
      grid_->setFocus();
    });
    keep_wide_enough(made, text, 20);
    return made;
  };
  again_ = grid_button(tr("Search again"), tr("With the accepted and rejected hits as further examples"),
                       [&search] { search.search_again(); });
  QPushButton* play = grid_button(tr("Play"), tr("Space"), [this] { grid_->play_current(); });
  play->setAccessibleName(tr("Play the hit"));
  controls_ = control_row(
      {name_, new ScoreSlider(models), few_, count_, play,
       grid_button(tr("Show"), tr("In the picture (Enter)"), [this] { grid_->show_current(); }),
       grid_button(tr("Accept"), tr("Make it a label (Y). Ctrl+Z takes a verdict back"),
                   [this] { grid_->judge_selected(Verdict::accepted); }),
       grid_button(tr("Reject"), tr("It is something else (N)"), [this] { grid_->judge_selected(Verdict::rejected); }),
       grid_button(tr("Accept the rest"),
                   tr("Make labels of all these that have no verdict yet. Ctrl+Z takes that back"),
                   [&search] { search.accept_shown(); }),
       again_});

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(controls_);
  layout->addWidget(grid_, 1);
  connect(&search, &SearchModel::changed, this, &HitsPanel::follow_search);
  connect(&search, &SearchModel::judged, this, &HitsPanel::follow_search);
  connect(&search, &SearchModel::moved, this, &HitsPanel::follow_search);
  follow_search();
}

void HitsPanel::follow_search() {
  const SearchModel& search = models_.search;
  const auto& review = search.review();
  controls_->setEnabled(review.has_value());
  if (!name_->hasFocus()) name_->setText(QString::fromStdString(search.name()));
  if (!review) return count_->set_texts({}, {});

  const int accepted = search.count_of(Verdict::accepted);
  const int rejected = search.count_of(Verdict::rejected);
  again_->setVisible(!review->detector);
  again_->setEnabled(accepted + rejected > 0);
  const auto* const few = std::ranges::find(hits_of_each_recording, review->best_of_each_file);
  if (few != hits_of_each_recording.end())
    few_->setCurrentIndex(static_cast<int>(few - hits_of_each_recording.begin()));
  const QString least = review->detector ? tr("%1 dB or more above the background").arg(search.threshold(), 0, 'f', 0)
                                         : tr("scoring %1 or more").arg(search.threshold(), 0, 'f', 2);
  const std::size_t shown = search.shown().size();
  const QString kind =
      review->detector ? (shown == 1 ? tr("event") : tr("events")) : (shown == 1 ? tr("match") : tr("matches"));
  const QString verdicts = tr("✓ %L1  ✗ %L2").arg(accepted).arg(rejected);
  count_->set_texts(tr("%L1 %2 %3     %4").arg(shown).arg(kind, least, verdicts),
                    tr("%L1 %2   %3").arg(shown).arg(kind, verdicts));
}

}  // namespace hopscope
