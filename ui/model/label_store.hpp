#pragma once

#include <QThreadPool>

#include "engine/labels/label_file.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// The labels of side A's recording, with undo. Every edit is saved at once, so none is ever unsaved.
class LabelStore : public QObject {
  Q_OBJECT
 public:
  explicit LabelStore(Workspace& workspace);

  const std::shared_ptr<const LabelSet>& labels() const { return labels_; }
  /// The file that holds them; empty until there is one.
  const std::filesystem::path& path() const { return path_; }
  bool is_busy() const { return pending_ > 0; }
  /// The label that the selection stands for, or -1.
  int current() const { return current_; }
  void set_current(int index);
  /// To the next or previous label in time, bringing it into view.
  void step(int direction);

  /// The selection as a box or, without one, the cursor as a point. False where labelling is not possible.
  bool add_from_selection();
  void replace(int index, const Label& label);
  /// Gives the current label the selection's box.
  void commit_selection();
  void remove_current();
  /// Adds those that are not there already.
  void import(const LabelSet& more);
  void undo() { travel(undo_, redo_); }
  void redo() { travel(redo_, undo_); }

 Q_SIGNALS:
  void changed();
  void current_changed();

 private:
  using History = std::vector<std::shared_ptr<const LabelSet>>;
  void load();
  void edit(const std::function<void(LabelSet&)>& change);
  void travel(History& from, History& to);
  void save();
  /// Runs on the disk thread, after all earlier work; `done` then runs here unless the recording has changed.
  void on_disk(const std::function<void(LabelHome&, Warnings&)>& work, const std::function<void()>& done);
  double nyquist_hz() const { return workspace_.side(0).input->recording->rate_hz() / 2.0; }

  Workspace& workspace_;
  std::shared_ptr<const LabelSet> labels_ = std::make_shared<LabelSet>();
  History undo_;
  History redo_;
  int current_ = -1;
  std::shared_ptr<LabelHome> home_;
  bool loaded_ = false;
  std::vector<std::function<void(LabelSet&)>> early_edits_;  ///< Made before the stored labels had arrived.
  std::filesystem::path path_;
  int pending_ = 0;
  QThreadPool disk_;  ///< Last, since its destructor finishes the saves.
};

}  // namespace hopscope
