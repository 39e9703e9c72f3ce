#pragma once

#include <QTimer>
#include <deque>

#include "engine/document/note_store.hpp"
#include "ui/model/loader.hpp"

namespace hopscope {

/// Saves notes in the background. Changes that can be stored nowhere are tried again until they are, or are abandoned.
class NoteKeeper : public QObject {
  Q_OBJECT

 public:
  using Done = std::function<void(bool is_saved)>;

  /// Unless it `tidies`, it touches no file before the user changes a note.
  NoteKeeper(const Workspace& workspace, Loader& loader, Activities& activities, Messages& messages, bool tidies);
  /// Waits for the saves that are under way.
  ~NoteKeeper() override;

  /// As NoteStore::save. `done` runs after the first try, also if that fails, since the options can be used unsaved.
  void save(const Input& input, const std::filesystem::path& subject, const SettingWords& changes,
            const Done& done = {});

  bool has_unsaved_changes() const { return !unsaved_.empty(); }
  bool is_saving() const { return has_unsaved_changes() && task_.is_busy(); }
  /// Why the last try failed.
  const QString& problem() const { return problem_; }
  /// Starts another try now, unless one is under way.
  void try_again();
  /// The user has agreed to lose them.
  void abandon_unsaved_changes() { unsaved_.clear(); }

 Q_SIGNALS:
  /// A try has ended, well or not.
  void synced();

 private:
  struct Change {
    std::shared_ptr<NoteStore> store;
    std::filesystem::path subject;
    SettingWords options;
    Done done;
  };
  struct Opened {
    std::weak_ptr<const Recording> recording;
    std::shared_ptr<NoteStore> store;  ///< Only the work of task_ uses it.
    bool should_gather = false;
  };

  Opened& opened_for(const Input& input);
  void gather(const Opened& opened);
  void note_waiting(const std::shared_ptr<NoteStore>& store, bool has_waiting);
  void end_try(const std::shared_ptr<NoteStore>& store, const NoteStore::Synced& result);
  void fail_try(const std::exception_ptr& error);

  const Workspace& workspace_;
  Loader& loader_;
  Messages& messages_;
  std::vector<Opened> opened_;
  std::deque<Change> unsaved_;
  QString problem_;
  QString warning_;  ///< How the user was told of it.
  QTimer timer_;
  Task task_;
};

}  // namespace hopscope
