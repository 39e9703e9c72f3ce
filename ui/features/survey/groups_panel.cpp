#include <QLineEdit>

#include "engine/api/surveys.hpp"
#include "engine/labels/recording_rows.hpp"
#include "ui/features/survey/call_source.hpp"
#include "ui/features/survey/group_views.hpp"

namespace hopscope {
namespace {

/// With the names that the user has given to their groups.
std::string table_of_groups(const GroupedCalls& grouped) {
  LabelSet set;
  for (const Detection& call : grouped.calls->rows) {
    set.labels.push_back({call.box.start_s, call.box.end_s, call.box.low_hz, call.box.high_hz,
                          grouped.calls->names[call.true_name != Detection::none ? call.true_name : call.name],
                          call.channel});
  }
  for (const CallGroups::Group& group : grouped.groups.groups()) {
    for (const int call : group.name.empty() ? std::vector<int>() : group.calls) set.labels[call].text = group.name;
  }
  const Timeline* const timeline = timeline_of(*grouped.input);
  return grouped.groups.table(timeline != nullptr ? by_file(std::move(set), *timeline) : std::move(set));
}

class GroupsPanel final : public Panel {
 public:
  explicit GroupsPanel(const SurveyParts& parts) : parts_(parts), models_(parts.models.shared) {
    auto* const beside = new QHBoxLayout;
    beside->addWidget(rows_, 1);
    beside->addWidget(map_);
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(make_controls());
    layout->addLayout(beside, 1);

    const auto choose = [this](int group, int call) {
      show_groups(grouped_, group);
      if (call >= 0) show_match(models_, grouped_->match_of(call));
    };
    connect(rows_, &GroupRows::clicked, this, choose);
    connect(map_, &GroupMap::clicked, this, choose);
    models_.workspace.on_change(Aspect::recording, this, [this] { forget(); });
    // Their calls are then no longer the ones that were grouped.
    connect(&models_.search, &Gallery::started, this, [this] { forget_if(CallSource::Kind::hits); });
    connect(&parts.models.review, &Gallery::started, this, [this] { forget_if(CallSource::Kind::table); });
    show_groups(nullptr, 0);
  }

 private:
  QWidget* make_controls() {
    count_->setSpecialValueText(tr("any number"));
    keep_wide_enough(count_, count_->specialValueText(), 28);
    keep_wide_enough(name_, "nightingale song", 14);
    name_->setPlaceholderText(tr("Name"));
    merge_->setPlaceholderText(tr("Merge with"));
    keep_wide_enough(merge_, merge_->placeholderText(), 44);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(name_, &QLineEdit::editingFinished, this, [this] {
      if (name_->isModified() && !name_->text().trimmed().isEmpty()) rename(name_->text().trimmed().toStdString());
      name_->setModified(false);
    });
    connect(merge_, &QComboBox::activated, this, [this] {
      change([own = chosen_, other = merge_->currentData().toInt()](CallGroups& groups, const std::stop_token&) {
        groups.merge(own, other);
      });
    });
    split_ = button(tr("Split"), tr("Make two groups of the chosen one"), [this] {
      change([own = chosen_](CallGroups& groups, const std::stop_token& stop) { groups.split(own, stop); });
    });
    export_ = button(tr("Export the groups…"), tr("The calls, each with its group"), [this] {
      ask_table_path(parts_, tr("Export the groups"), "-groups",
                     [&saver = parts_.saver, grouped = grouped_](const std::filesystem::path& path) {
                       saver.write(path,
                                   [=](const JobControl&, Warnings&) { save_text(path, table_of_groups(*grouped)); });
                     });
    });
    return control_row(
        {source_, count_,
         button(tr("Group again"), tr("Sort the calls afresh, into so many groups"), [this] { group(); }), status_,
         name_, merge_, split_, export_});
  }

  /// Groups that the user may have worked on stay until they ask for new ones.
  void refresh() override {
    if (!grouped_ && !task_.is_busy()) group();
  }

  void forget() {
    task_.cancel();
    show_groups(nullptr, 0);
  }
  void forget_if(CallSource::Kind kind) {
    if (kind_ == kind) forget();
  }

  void group() {
    const auto input = models_.state().side().input;
    if (!input) return;
    count_->interpretText();
    const auto count = count_->value() > 0 ? std::optional(qRound(count_->value())) : std::nullopt;
    const auto work = [input, count, make = source_->calls(), &engine = models_.engine](const JobControl& job) {
      const auto calls = std::make_shared<const Detections>(make());
      if (calls->rows.empty()) throw UsageError("There is nothing to group yet. Detect events, or import labels.");
      const api::CallsOfRecording own{[&] { return input->recording; }, input->recording->frequencies(), calls->rows};
      return std::make_shared<const GroupedCalls>(
          GroupedCalls{input, calls, api::group_calls({own}, count, job.on(engine))});
    };
    forget();
    kind_ = source_->kind();
    status_->setText(tr("Grouping…"));
    task_.run(
        work, [this](const std::shared_ptr<const GroupedCalls>& grouped) { show_groups(grouped, 0); },
        [this](const std::exception_ptr& error) {
          status_->setText(is_cancellation(error) ? QString() : sentence_for(error));
        });
  }

  /// The group that then holds the chosen one's most typical call is chosen, and all its calls get any name that it
  /// has.
  void change(const std::function<void(CallGroups&, const std::stop_token&)>& edit) {
    if (task_.is_busy()) return;
    const auto work = [edit, before = grouped_](const JobControl& job) {
      auto after = std::make_shared<GroupedCalls>(*before);
      edit(after->groups, job.stop);
      return after;
    };
    task_.run(work, [this, typical = grouped_->groups.groups()[chosen_].calls.front()](
                        const std::shared_ptr<const GroupedCalls>& after) {
      const auto& groups = after->groups.groups();
      const auto own = std::ranges::find_if(
          groups, [&](const CallGroups::Group& one) { return std::ranges::count(one.calls, typical) > 0; });
      show_groups(after, static_cast<int>(own - groups.begin()));
      if (!own->name.empty()) name_calls(own->calls, own->name);
    });
  }

  void rename(const std::string& name) {
    change([own = chosen_, name](CallGroups& groups, const std::stop_token&) { groups.rename(own, name); });
  }

  /// In one step of undo.
  void name_calls(const std::vector<int>& calls, const std::string& name) {
    std::vector<int> own_indices(calls.size());
    std::ranges::transform(calls, own_indices.begin(), [this](int call) { return grouped_->calls->rows[call].line; });
    if (kind_ == CallSource::Kind::table) return parts_.models.review.name_rows(own_indices, name);
    if (kind_ == CallSource::Kind::labels) {
      const Edit edit = renaming(*grouped_->calls, calls, name, *models_.labels.all_labels());
      if (!edit.empty()) models_.labelling.apply(edit);
      return;
    }
    const std::vector<Match>& hits = models_.search.matches();
    const auto is_still_there = [&](int call) {
      const Detection& row = grouped_->calls->rows[call];
      return row.line < std::ssize(hits) && hits[row.line].box == row.box;
    };
    if (!std::ranges::all_of(calls, is_still_there))
      return models_.messages.warn(tr("The hits have changed; group them again."));
    models_.search.judge(own_indices, Verdict::accepted, name);
  }

  void show_groups(const std::shared_ptr<const GroupedCalls>& grouped, int chosen) {
    grouped_ = grouped;
    chosen_ = chosen;
    rows_->show_groups(grouped_, chosen);
    map_->show_groups(grouped_, chosen);
    for (QWidget* control : std::initializer_list<QWidget*>{name_, merge_, split_, export_})
      control->setEnabled(grouped_ != nullptr);
    merge_->clear();
    name_->setText(grouped_ ? QString::fromStdString(grouped_->groups.groups()[chosen].name) : QString());
    if (!grouped_) return status_->clear();
    const auto count = static_cast<int>(grouped_->groups.groups().size());
    for (int other = 0; other < count; ++other) {
      if (other != chosen) merge_->addItem(grouped_->title_of(other), other);
    }
    status_->setText(counted(count, "group"));
  }

  SurveyParts parts_;
  SearchModels& models_;
  CallSource* source_ = new CallSource(parts_.models, tr("Calls to group"));
  QDoubleSpinBox* count_ = number_box(tr("Number of groups"), tr("By default as many as suit the calls"), 0,
                                      CallGroups::most_groups, 0, tr(" groups"));
  QLabel* status_ = plain_label();
  QLineEdit* name_ = described(new QLineEdit, tr("Name of the group"),
                               tr("All its calls become labels of this name. Ctrl+Z takes that back"));
  QComboBox* merge_ = choice_box(tr("Merge with"), tr("Join another group to the chosen one"), {});
  QPushButton* split_ = nullptr;
  QPushButton* export_ = nullptr;
  GroupRows* rows_ = new GroupRows(models_);
  GroupMap* map_ = new GroupMap(models_.pictures);
  std::shared_ptr<const GroupedCalls> grouped_;
  CallSource::Kind kind_ = CallSource::Kind::labels;
  int chosen_ = 0;
  Task task_{models_.activities, tr("Grouping"), Priority::background};
};

}  // namespace

Panel* make_groups_panel(const SurveyParts& parts) { return new GroupsPanel(parts); }

}  // namespace hopscope
