#include <QHeaderView>
#include <QTableWidget>

#include "engine/labels/columns.hpp"
#include "ui/features/labels/label_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/dialogs.hpp"
#include "ui/widgets/text_size.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

struct Meaning {
  const char* title;
  const char* name;  ///< One that the reader knows.
};

constexpr std::array meanings{Meaning{"Other", ""},
                              Meaning{"Start (s)", "start_s"},
                              Meaning{"Start (ms)", "start_ms"},
                              Meaning{"Start (samples)", "start_samples"},
                              Meaning{"End (s)", "end_s"},
                              Meaning{"End (ms)", "end_ms"},
                              Meaning{"End (samples)", "end_samples"},
                              Meaning{"Duration (s)", "duration_s"},
                              Meaning{"Duration (ms)", "duration_ms"},
                              Meaning{"Duration (samples)", "duration_samples"},
                              Meaning{"Low (Hz)", "low_hz"},
                              Meaning{"Low (kHz)", "low_khz"},
                              Meaning{"High (Hz)", "high_hz"},
                              Meaning{"High (kHz)", "high_khz"},
                              Meaning{"Label", "label"},
                              Meaning{"Channel", "channel"},
                              Meaning{"File", "file"}};

/// A row for each of the file's columns, since there may be many: its name, what it means, and its first values.
class ColumnsDialog final : public QDialog {
 public:
  ColumnsDialog(const UnknownColumns& table, QWidget* parent,
                const std::function<void(const std::vector<std::string>&)>& chosen)
      : QDialog(parent), header_(table.header) {
    setWindowTitle(tr("Assign the columns"));
    setAttribute(Qt::WA_DeleteOnClose);
    constexpr std::size_t most_columns = 200;
    for (const auto& row : table.rows) header_.resize(std::max(header_.size(), row.size()));
    header_.resize(std::min(header_.size(), most_columns));

    QLabel* explanation = plain_label(QString::fromUtf8(table.what()));
    explanation->setWordWrap(true);
    import_ = button(tr("Import"), tr("Read the table this way"), [this, chosen] {
      const std::vector<std::string> assigned = names();
      accept();
      chosen(assigned);
    });
    QFormLayout* form = form_on(this);
    form->addRow(explanation);
    form->addRow(make_list(table));
    form->addRow(note_);
    form->addRow(side_by_side({button(tr("Cancel"), tr("Import nothing"), [this] { reject(); }), import_}));
    import_->setDefault(true);
    setMinimumWidth(TextSize::px(620));
    check();
  }

 private:
  QTableWidget* make_list(const UnknownColumns& table) {
    auto* list = described(new QTableWidget(static_cast<int>(header_.size()), 3), tr("Columns"),
                           tr("The file's columns, from the left"));
    list->setHorizontalHeaderLabels({tr("Column"), tr("Holds"), tr("First values")});
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setTabKeyNavigation(false);
    list->horizontalHeader()->setDefaultSectionSize(TextSize::px(160));
    list->horizontalHeader()->setStretchLastSection(true);

    QStringList titles;
    for (const Meaning& meaning : meanings) titles << tr(meaning.title);
    for (int index = 0; index < list->rowCount(); ++index) {
      QStringList values;
      for (const auto& row : table.rows) values << (index < std::ssize(row) ? display_text(row[index]) : "");
      QComboBox* box =
          boxes_.emplace_back(choice_box(tr("Column %1").arg(index + 1), tr("What this column holds"), titles));
      connect(box, &QComboBox::currentIndexChanged, this, [this] { check(); });
      list->setItem(index, 0, new QTableWidgetItem(display_text(header_[index])));
      list->setCellWidget(index, 1, box);
      list->setItem(index, 2, new QTableWidgetItem(values.join(",  ")));
    }
    return list;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(boxes_.size());
    for (const QComboBox* box : boxes_) names.emplace_back(meanings.at(box->currentIndex()).name);
    return names;
  }

  void check() {
    table::Row header{.cells = names()};
    for (std::size_t index = 0; index < header_.size(); ++index) {
      if (header.cells[index].empty()) header.cells[index] = header_[index];
    }
    const Columns columns(header);
    import_->setEnabled(columns.is_understood());
    note_->setText(columns.is_understood()
                       ? tr("The other columns are kept with each label.")
                       : (columns.start.exists() ? tr("Choose the end, or the duration.") : tr("Choose the start.")));
  }

  std::vector<std::string> header_;
  std::vector<QComboBox*> boxes_;
  QLabel* note_ = note_label();
  QPushButton* import_ = nullptr;
};

}  // namespace

QDialog* make_columns_dialog(const UnknownColumns& table, QWidget* parent,
                             const std::function<void(const std::vector<std::string>&)>& chosen) {
  return new ColumnsDialog(table, parent, chosen);
}

}  // namespace hopscope
