#include "ui/model/label_store.hpp"

#include <numeric>

namespace hopscope {
namespace {
constexpr std::size_t most_undo_steps = 200;
}

LabelStore::LabelStore(Workspace& workspace) : workspace_(workspace) {
  disk_.setMaxThreadCount(1);
  connect(&workspace, &Workspace::input_replaced, this, &LabelStore::load);
  connect(&workspace, &Workspace::selection_changed, this, [this] {
    if (!workspace_.selection()) set_current(-1);
  });
}

void LabelStore::on_disk(const std::function<void(LabelHome&, Warnings&)>& work, const std::function<void()>& done) {
  ++pending_;
  disk_.start([this, home = home_, work, done] {
    Warnings warnings;
    try {
      work(*home, warnings);
    } catch (const std::exception& error) {
      warnings.push_back(std::string(error.what()) + " Export the labels to keep them.");
    }
    QMetaObject::invokeMethod(
        this,
        [this, home, warnings, done, path = home->current()] {
          --pending_;
          for (const auto& sentence : warnings) Q_EMIT workspace_.notice(QString::fromStdString(sentence));
          if (home != home_) return;
          path_ = path;
          if (done) done();
        },
        Qt::QueuedConnection);
  });
}

void LabelStore::load() {
  set_current(-1);
  labels_ = std::make_shared<LabelSet>();
  undo_ = redo_ = {};
  early_edits_.clear();
  path_.clear();
  loaded_ = false;
  const auto& input = workspace_.side(0).input;
  home_ = input && (input->spec.is_file() || input->spec.synth) ? std::make_shared<LabelHome>(input->spec) : nullptr;
  Q_EMIT changed();
  if (!home_) return;
  const auto stored = std::make_shared<LabelSet>();
  on_disk([stored](LabelHome& home, Warnings& warnings) { *stored = home.load(warnings); },
          [this, stored] {
            labels_ = stored;
            loaded_ = true;
            Q_EMIT changed();
            for (const auto& change : std::exchange(early_edits_, {})) edit(change);
          });
}

void LabelStore::save() {
  on_disk([labels = labels_](LabelHome& home, Warnings& warnings) { home.save(*labels, warnings); }, {});
  Q_EMIT changed();
}

void LabelStore::edit(const std::function<void(LabelSet&)>& change) {
  if (!home_) {
    Q_EMIT workspace_.notice(tr("Labels are kept beside a file. Save this sound (Ctrl+S) and label that."));
    return;
  }
  if (!loaded_) return early_edits_.push_back(change);
  auto next = std::make_shared<LabelSet>(*labels_);
  change(*next);
  if (*next == *labels_) return;
  undo_.push_back(std::exchange(labels_, next));
  if (undo_.size() > most_undo_steps) undo_.erase(undo_.begin());
  redo_.clear();
  save();
}

void LabelStore::travel(History& from, History& to) {
  if (from.empty()) return;
  if (current_ >= 0) workspace_.select(std::nullopt);
  to.push_back(std::exchange(labels_, from.back()));
  from.pop_back();
  save();
}

void LabelStore::set_current(int index) {
  if (index >= std::ssize(labels_->labels)) index = -1;
  const bool differs = std::exchange(current_, index) != index;
  if (index >= 0) {
    const Label& label = labels_->labels[index];
    workspace_.select(Selection{label.box(nyquist_hz()), {label.channel - 1}});
  }
  if (differs) Q_EMIT current_changed();
}

void LabelStore::step(int direction) {
  const auto& labels = labels_->labels;
  if (labels.empty()) return;
  std::vector<int> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return labels[a].start_s < labels[b].start_s; });
  const auto from_cursor = std::find_if(order.begin(), order.end(),
                                        [&](int index) { return labels[index].start_s >= workspace_.cursor_s(); });
  const auto place = current_ >= 0 ? std::find(order.begin(), order.end(), current_) - order.begin() + direction
                                   : from_cursor - order.begin() - (direction < 0 ? 1 : 0);
  set_current(order[(place + std::ssize(order)) % std::ssize(order)]);
  workspace_.reveal(workspace_.selection()->box);
}

bool LabelStore::add_from_selection() {
  if (!workspace_.has_input()) return false;
  if (workspace_.side().input->recording != workspace_.side(0).input->recording) {
    Q_EMIT workspace_.notice(tr("During a comparison of two files, labels belong to A's."));
    return false;
  }
  if (current_ >= 0) return true;
  Label label{workspace_.cursor_s(), workspace_.cursor_s(), workspace_.cursor_hz(), workspace_.cursor_hz()};
  if (const auto& selection = workspace_.selection()) {
    label = {selection->box.start_s, selection->box.end_s, selection->box.low_hz, selection->box.high_hz};
  }
  label.channel = std::max(0, workspace_.signal().channel.index) + 1;
  edit([label](LabelSet& set) { set.labels.push_back(label); });
  if (loaded_) set_current(static_cast<int>(labels_->labels.size()) - 1);
  return loaded_;
}

void LabelStore::replace(int index, const Label& label) {
  edit([index, label](LabelSet& set) { set.labels.at(index) = label; });
  if (index == current_) set_current(index);
}

void LabelStore::commit_selection() {
  if (current_ < 0 || !workspace_.selection()) return;
  Label label = labels_->labels[current_];
  label.move_to(workspace_.selection()->box, nyquist_hz());
  replace(current_, label);
}

void LabelStore::remove_current() {
  const int index = current_;
  if (index < 0) return;
  workspace_.select(std::nullopt);
  edit([index](LabelSet& set) { set.labels.erase(set.labels.begin() + index); });
}

void LabelStore::import(const LabelSet& more) {
  edit([more](LabelSet& set) {
    std::multimap<double, const Label*> known;
    for (const Label& label : set.labels) known.emplace(label.start_s, &label);
    LabelSet fresh = more;
    std::erase_if(fresh.labels, [&](const Label& label) {
      const auto same_start = known.equal_range(label.start_s);
      return std::any_of(same_start.first, same_start.second,
                         [&](const auto& entry) { return *entry.second == label; });
    });
    set.append(fresh);
  });
}

}  // namespace hopscope
