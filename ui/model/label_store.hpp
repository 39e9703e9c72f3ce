#pragma once

#include <list>

#include "ui/model/open_document.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// Opens the document of side A's recording. It keeps an earlier one while that has unsaved edits, or while its
/// recording can still come back.
class LabelStore : public QObject {
  Q_OBJECT
 public:
  LabelStore(Workspace& workspace, Activities& activities, Messages& messages, DocumentStore::Access access);

  /// Null where A has no input, or one that cannot be opened again.
  OpenDocument* document() const { return current_; }
  /// Never null.
  LabelSnapshot labels() const;
  /// The file that holds them; empty until there is one.
  std::filesystem::path path() const { return current_ != nullptr ? current_->path() : ""; }
  /// The present one, and any earlier ones that are still kept.
  std::vector<OpenDocument*> all_documents() const;

 Q_SIGNALS:
  /// labels() has changed.
  void changed();
  /// Any document has ended a reading or saving.
  void synced();

 private:
  struct Entry {
    std::weak_ptr<const Recording> recording;
    std::unique_ptr<OpenDocument> document;
  };

  void follow_side_a();
  void close_unneeded();
  Entry& entry_for(const InputSpec& spec);

  Workspace& workspace_;
  Activities& activities_;
  Messages& messages_;
  DocumentStore::Access access_;
  std::list<Entry> entries_;
  OpenDocument* current_ = nullptr;
};

}  // namespace hopscope
