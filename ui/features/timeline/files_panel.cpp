#include "ui/features/timeline/files_panel.hpp"

#include <QGuiApplication>
#include <QHeaderView>
#include <QScopedValueRollback>

#include "engine/dsp/format.hpp"
#include "engine/labels/recording_rows.hpp"
#include "engine/platform/encoding.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/text_size.hpp"

namespace hopscope {

class FilesPanel::Model final : public QAbstractTableModel {
 public:
  enum Column { name_column, start_column, length_column, labels_column, problems_column, column_count };

  Model(const TimelineModels& models, QObject* parent)
      : QAbstractTableModel(parent), models_(models), files_(models.files) {
    connect(&files_, &FileList::about_to_change, this, [this] { beginResetModel(); });
    connect(&files_, &FileList::changed, this, [this] {
      counted_.reset();
      label_counts_.clear();
      endResetModel();
    });
  }

  void count_labels() {
    const LabelSnapshot labels = models_.labels.labels();
    const Timeline* timeline = files_.timeline();
    if (timeline == nullptr) {
      label_counts_ = {{files_.current().value_or(0), static_cast<int>(labels->entries.size())}};
      return;
    }

    // Only those that have changed, since there may be very many.
    const LabelSnapshot before = std::exchange(counted_, labels);
    const LabelList none;
    for (const LabelChange& change : Edit::between(before ? *before : none, *labels).labels) {
      if (change.before) --label_counts_[static_cast<int>(segment_of(*change.before, *timeline))];
      if (change.after) ++label_counts_[static_cast<int>(segment_of(*change.after, *timeline))];
    }
  }

  int rowCount(const QModelIndex& /*parent*/) const override { return files_.size(); }
  int columnCount(const QModelIndex& /*parent*/) const override { return column_count; }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role == Qt::TextAlignmentRole && orientation == Qt::Horizontal) return alignment_of(section);
    if (role != Qt::DisplayRole || orientation == Qt::Vertical)
      return QAbstractTableModel::headerData(section, orientation, role);
    return QStringList{tr("File"), tr("Start"), tr("Length"), tr("Labels"), tr("Problems")}.value(section);
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const int column = index.column();
    if (role == Qt::TextAlignmentRole) return alignment_of(column);
    const FileFacts& file = files_.at(index.row());
    if (role == Qt::ToolTipRole)
      return "<p>" + (display_text(file.path) + ' ' + files_.problems(index.row())).toHtmlEscaped() + "</p>";
    if (role != Qt::DisplayRole) return {};

    switch (column) {
      case name_column: return display_text(to_utf8(file.name()));
      case start_column:
        return file.start ? QString::fromStdString(file.start->text()).replace('T', ' ').left(19) : QString();
      case length_column:
        return file.length > 0 ? QString::fromStdString(format_duration(file.duration_s())) : QString();
      case labels_column:
        return label_counts_.contains(index.row()) && label_counts_.at(index.row()) > 0
                   ? QString::number(label_counts_.at(index.row()))
                   : QString();
      default: return files_.problems(index.row());
    }
  }

 private:
  static int alignment_of(int column) {
    return (column == length_column || column == labels_column ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
  }

  const TimelineModels& models_;
  const FileList& files_;
  LabelSnapshot counted_;
  std::map<int, int> label_counts_;
};

FilesPanel::FilesPanel(TimelineModels& models) : models_(models), model_(new Model(models, this)) {
  described(table_, tr("Files"), tr("Click a file to go to it. PageUp and PageDown step through them"));
  table_->setModel(model_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setTabKeyNavigation(false);
  table_->setWordWrap(false);
  table_->setShowGrid(false);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  TextSize::follow(this, [this](const QFontMetrics& text) {
    table_->verticalHeader()->setDefaultSectionSize(text.height() + 6);
    int column = 0;
    for (const int width_px : {290, 150, 70, 60}) table_->setColumnWidth(column++, TextSize::px(width_px));
  });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_choices());
  layout->addWidget(table_, 1);

  connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) { Q_EMIT file_chosen(index.row()); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    const bool is_by_key = table_->hasFocus() && QGuiApplication::mouseButtons() == Qt::NoButton;
    if (!is_following_ && is_by_key && index.isValid()) Q_EMIT file_chosen(index.row());
  });
  connect(&models.files, &FileList::changed, this, &Panel::invalidate);
  connect(&models.labels, &LabelStore::changed, this, &Panel::invalidate);
  connect(&models.pictures, &PictureModel::pictures_changed, this, &Panel::postpone);
}

QWidget* FilesPanel::make_choices() {
  timelines_ = choice_box(tr("Timeline"),
                          tr("These files make several timelines: of other recorders, rates or channel counts"), {});
  timelines_->setSizeAdjustPolicy(QComboBox::AdjustToContents);

  open_folder_ = button(tr("Open as one timeline"), tr("Show all the recordings in this folder and below it"), [this] {
    const InputSpec& spec = models_.state().side().input->spec;
    InputSpec folder = InputSpec::of({std::filesystem::path(spec.arguments().front()).parent_path()});
    folder.raw = spec.raw;
    Q_EMIT open_requested(folder);
  });
  summary_->setWordWrap(false);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(timelines_, &QComboBox::activated, this, &FilesPanel::request_timeline);

  return control_row({timelines_, summary_, open_folder_});
}

void FilesPanel::request_timeline() {
  InputSpec spec = models_.state().side().input->spec;
  if (!spec.timeline) return;
  spec.timeline->closes_gaps = spec.timeline->closes_gaps && !spec.timeline->closes_wide_gaps;
  spec.timeline->pick = std::to_string(timelines_->currentIndex() + 1);
  Q_EMIT open_requested(spec);
}

void FilesPanel::refresh() {
  FileList& files = models_.files;
  files.want();
  const auto& input = models_.state().side().input;
  const Timeline* timeline = files.timeline();
  open_folder_->setVisible(input && input->spec.is_file());

  timelines_->setVisible(timeline != nullptr && timeline->others().group_names.size() > 1);
  summary_->setText(files.size() > 0 ? tr("Recordings in this folder: %L1").arg(files.size()) : QString());

  if (timeline != nullptr && !models_.loader.is_busy()) {
    QStringList names;
    for (const std::string& name : timeline->others().group_names) names << display_text(name);
    if (std::exchange(timeline_names_, names) != names) {
      timelines_->clear();
      timelines_->addItems(names);
    }
    timelines_->setCurrentIndex(static_cast<int>(timeline->others().own_group));
  }
  if (timeline != nullptr) {
    const double recorded_s =
        static_cast<double>(timeline->length() - timeline->gaps()->samples()) / timeline->rate_hz();
    const std::size_t left_out = timeline->others().left_out.size();
    summary_->setText((timelines_->isHidden() ? display_text(input->info.encoding) + "  ·  " : QString()) +
                      (recorded_s < 7200 ? tr("%L1 min recorded").arg(recorded_s / 60, 0, 'f', 1)
                                         : tr("%L1 h recorded").arg(recorded_s / 3600, 0, 'f', 1)) +
                      (left_out > 0 ? tr("  ·  %1 left out, at the end of the list").arg(left_out) : QString()));
  }

  model_->count_labels();
  table_->viewport()->update();
  const QScopedValueRollback following(is_following_, true);
  if (const auto row = files.current(); row && *row != table_->currentIndex().row())
    table_->setCurrentIndex(model_->index(*row, 0));
}

}  // namespace hopscope
