#pragma once

#include <QTimer>

#include "engine/document/document.hpp"
#include "engine/document/document_store.hpp"
#include "ui/model/activities.hpp"
#include "ui/model/messages.hpp"

namespace hopscope {

/// A Document that keeps itself in step with the disk. Each edit starts a save at once; those made during a save go
/// out together after it. A save that fails is tried again, and others' edits are looked for twice a second.
class OpenDocument : public QObject {
  Q_OBJECT
 public:
  OpenDocument(const Input& recording, DocumentStore::Access access, Activities& activities, Messages& messages);
  /// Waits for the saves that are under way.
  ~OpenDocument() override;

  const Document& document() const { return document_; }
  /// The file that holds the labels; empty until there is one.
  const std::filesystem::path& path() const { return path_; }

  // These emit `changed` if the labels did.
  void apply(const Edit& edit, Document::Step step = Document::Step::separate);
  void undo() { report_kept(document_.undo()); }
  void redo() { report_kept(document_.redo()); }
  /// Adds those that are not there already, once the stored ones have been read.
  void import(const LabelSnapshot& more);

  /// Whether closing now would lose an edit.
  bool has_unsaved_edits() const { return !is_abandoned_ && (document_.is_dirty() || has_imports()); }
  /// Whether those edits are on their way to the disk, as opposed to having failed.
  bool is_saving() const { return has_unsaved_edits() && (disk_.is_busy() || importing_.is_busy()); }
  /// Why the last save did not succeed.
  const QString& problem() const { return problem_; }
  /// Starts another try now, unless one is under way.
  void save();
  /// The user has agreed to lose the unsaved edits. That holds until the next edit.
  void abandon_unsaved_edits() { is_abandoned_ = true; }

 Q_SIGNALS:
  void changed();
  /// A reading or saving has ended, well or not.
  void synced();

 private:
  bool has_imports() const { return !early_imports_.empty() || importing_.is_busy(); }
  void edited();
  void report_kept(std::size_t kept);
  void look_for_news();
  void sync(const QString& title, bool only_if_news);
  void take_in(const LabelSnapshot& sent, const DocumentStore::Synced& result);
  void note_failure(const QString& problem);

  Messages& messages_;
  Document document_;
  std::filesystem::path path_;

  bool is_loaded_ = false;
  bool is_abandoned_ = false;
  bool was_cancelled_ = false;  ///< The user stopped the last save, so only an edit starts another.
  QString problem_;
  QString warning_;  ///< How the user was told of it.
  std::vector<LabelSnapshot> early_imports_;
  std::shared_ptr<LabelKeeper> store_;  ///< Only the work of disk_ uses it.
  Task disk_;
  Task importing_;
  QTimer news_timer_;
};

}  // namespace hopscope
