#include <QCompleter>

#include "engine/platform/output_file.hpp"
#include "ui/features/search/hit_grid.hpp"
#include "ui/features/survey/survey_feature.hpp"
#include "ui/widgets/shortening_label.hpp"

namespace hopscope {
namespace {

/// The gallery of a table's rows, under the controls that choose and judge them, and beside a name's precision.
class ReviewPanel final : public Panel {
 public:
  explicit ReviewPanel(const SurveyParts& parts)
      : Panel(150),
        parts_(parts),
        review_(parts.models.review),
        grid_(new HitGrid(parts.models.shared, review_, tr("Rows of the table"))),
        precision_(make_precision_panel(parts.models)) {
    auto* const beside = new QHBoxLayout;
    beside->addWidget(grid_, 1);
    beside->addWidget(precision_);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(make_controls());
    layout->addLayout(beside, 1);

    connect(&review_, &Gallery::started, this, [this] {
      list_names();
      show_filter();
      QTimer::singleShot(0, grid_, qOverload<>(&QWidget::setFocus));
    });
    connect(&review_, &Gallery::changed, this, [this] { show_filter(); });
    connect(&review_, &Gallery::judged, this, &Panel::postpone);
  }

 private:
  QWidget* make_controls() {
    names_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    names_->setMinimumContentsLength(18);
    order_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    least_score_->setPrefix("≥ ");
    least_score_->setSingleStep(0.05);
    keep_wide_enough(least_score_, "≥ 0.000", 24);
    keep_wide_enough(sample_size_, "1000 each", 24);
    for (const QComboBox* box : {names_, order_})
      connect(box, &QComboBox::activated, this, [this] { choose(review_.filter().part); });
    for (const QDoubleSpinBox* box : {sample_size_, least_score_})
      connect(box, &QDoubleSpinBox::valueChanged, this, [this] { choose(review_.filter().part); });
    part_ = button(tr("Show all times"), tr("Leave the period that was clicked in the counts"),
                   [this] { choose(nullptr); });

    // After a click the keys are the grid's again.
    const auto grid_button = [this](const QString& text, const QString& tip, const std::function<void()>& act) {
      QPushButton* const made = button(text, tip, [this, act] {
        grid_->setFocus();
        act();
      });
      made->setAccessibleName(tr("%1 the rows").arg(QString(text).remove("…")));
      keep_wide_enough(made, text, 20);
      return made;
    };
    return control_row(
        {names_, order_, sample_size_, least_score_, part_, count_,
         grid_button(tr("Play"), tr("Space"), [this] { grid_->play_current(); }),
         grid_button(tr("Accept"),
                     tr("The selected rows are right (Y). Ctrl+A selects a page, and Ctrl+Z takes a verdict back"),
                     [this] { grid_->judge_selected(Verdict::accepted); }),
         grid_button(tr("Reject"), tr("They are wrong (N)"), [this] { grid_->judge_selected(Verdict::rejected); }),
         grid_button(tr("Rename…"), tr("They are something else that you know"), [this] { ask_name(); }),
         grid_button(tr("Export…"), tr("The same table, with a column of verdicts"), [this] { ask_export(); })});
  }

  void list_names() {
    const ReviewModel::Table& table = *review_.table();
    std::multimap<QString, int> in_order;
    for (int name = 0; name < std::ssize(table.rows_of_name); ++name) {
      if (table.rows_of_name[name] > 0) in_order.emplace(display_text(table.as_read.names[name]).toCaseFolded(), name);
    }
    names_->clear();
    names_->addItem(tr("All names"));
    for (const auto& [text, name] : in_order)
      names_->addItem(QString("%1 (%L2)").arg(display_text(table.as_read.names[name])).arg(table.rows_of_name[name]),
                      name);

    float lowest = 0;
    for (const Detection& row : table.as_read.rows) lowest = std::min(lowest, row.score);
    const QSignalBlocker quiet(least_score_);
    least_score_->setMinimum(std::floor(lowest));
    least_score_->setValue(least_score_->minimum());
    least_score_->setVisible(table.has_scores);
  }

  void choose(const std::shared_ptr<const ReviewModel::Part>& part) {
    const QVariant name = names_->currentData();
    ReviewModel::Filter filter{name.isValid() ? std::optional(name.toInt()) : std::nullopt,
                               static_cast<ReviewModel::Order>(order_->currentIndex()), qRound(sample_size_->value())};
    if (least_score_->value() > least_score_->minimum()) filter.least_score = least_score_->value();
    filter.part = part;
    review_.set_filter(filter);
    if (names_->hasFocus() || order_->hasFocus()) grid_->setFocus();
  }

  void show_filter() {
    const ReviewModel::Filter& filter = review_.filter();
    names_->setCurrentIndex(filter.name ? names_->findData(*filter.name) : 0);
    order_->setCurrentIndex(static_cast<int>(filter.order));
    show_value(sample_size_, filter.sample_size);
    show_value(least_score_, std::max(least_score_->minimum(), filter.least_score));
    sample_size_->setVisible(filter.is_sample());
    part_->setVisible(filter.part != nullptr);
    if (filter.part) part_->setText(filter.part->title + "  ✕");
    precision_->setVisible(review_.table() && review_.table()->has_scores && filter.name);
    invalidate();
  }

  void refresh() override {
    const QString verdicts =
        tr("✓ %L1  ✗ %L2").arg(review_.count_of(Verdict::accepted)).arg(review_.count_of(Verdict::rejected));
    count_->set_texts(counted(review_.size(), "row") + "     " + verdicts, verdicts);
  }

  void ask_name() {
    const Range places = grid_->selected();
    if (places.empty()) return;
    QInputDialog* const dialog =
        input_dialog(&parts_.window, tr("Rename"), tr("The true name of %1:").arg(counted(places.size(), "row")));
    dialog->setTextValue({});
    QStringList known;
    for (const std::string& name : review_.detections().names) known << QString::fromStdString(name);
    auto* const completer = new QCompleter(known, dialog);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    dialog->findChild<QLineEdit*>()->setCompleter(completer);
    const std::vector<int> rows(review_.shown().begin() + places.begin, review_.shown().begin() + places.end);
    connect(dialog, &QInputDialog::textValueSelected, this, [this, rows, table = review_.table()](const QString& name) {
      if (!name.trimmed().isEmpty() && review_.table() == table) review_.name_rows(rows, name.trimmed().toStdString());
    });
    dialog->open();
  }

  void ask_export() {
    const auto table = review_.table();
    if (!table) return;
    const auto write = [table, detections = std::make_shared<const Detections>(review_.detections())](
                           const std::filesystem::path& path, const JobControl& job) {
      refuse_overwriting(table->path, path);
      LabelReading reading = table->reading;
      reading.stop = job.stop;
      save_text(path, table_with_verdicts(*detections, table->path, reading));
    };
    const QString extension = table->path.has_extension() ? to_text(table->path.extension()).mid(1) : "csv";
    ask_save_path(&parts_.window, tr("Export the table with its verdicts"),
                  to_text(std::filesystem::path(table->path).replace_extension()) + "-reviewed",
                  {{tr("Table"), extension}}, [&saver = parts_.saver, write](const std::filesystem::path& path, int) {
                    saver.write(path, [=](const JobControl& job, Warnings&) { write(path, job); });
                  });
  }

  SurveyParts parts_;
  ReviewModel& review_;
  HitGrid* grid_;
  Panel* precision_;
  QComboBox* names_ = choice_box(tr("Name in the table"), tr("Show only this name's rows, and its precision"), {});
  QComboBox* order_ =
      choice_box(tr("Order of the rows"), tr("A sample across scores is the quickest way to a threshold"),
                 {tr("Best first"), tr("By time"), tr("Random sample"), tr("Sample across scores")});
  QDoubleSpinBox* sample_size_ = number_box(tr("Size of the sample"), tr("Rows of each name"), 1, 1e6, 0, tr(" each"));
  QDoubleSpinBox* least_score_ =
      number_box(tr("Least score"), tr("Rows that score less are hidden, and not counted"), 0, 1e6, 3, "");
  QPushButton* part_ = nullptr;
  ShorteningLabel* count_ = new ShorteningLabel;
};

}  // namespace

Panel* make_review_panel(const SurveyParts& parts) { return new ReviewPanel(parts); }

}  // namespace hopscope
