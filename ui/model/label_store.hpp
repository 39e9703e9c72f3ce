#pragma once

#include <list>

#include "ui/model/open_document.hpp"
#include "ui/model/workspace.hpp"

namespace hopscope {

/// Opens the documents of the recordings on show. It keeps an earlier one while that has unsaved edits, or while its
/// recording can still come back.
class LabelStore : public QObject {
  Q_OBJECT
 public:
  LabelStore(Workspace& workspace, Activities& activities, Messages& messages, DocumentStore::Access access);

  /// Null where that side has no input, or one that cannot be opened again.
  OpenDocument* document_of(int side_index) const { return shown_.at(side_index); }
  /// Never null.
  LabelSnapshot labels_of(int side_index) const;
  // Those of the active side.
  OpenDocument* document() const { return document_of(active_); }
  LabelSnapshot labels() const { return labels_of(active_); }
  /// The file that holds them; empty until there is one.
  std::filesystem::path path() const { return document() != nullptr ? document()->path() : ""; }
  /// The present ones, and any earlier ones that are still kept.
  std::vector<OpenDocument*> all_documents() const;

 Q_SIGNALS:
  /// Either side's labels have changed, or the active side has others.
  void changed();
  /// Any document has ended a reading or saving.
  void synced();

 private:
  struct Entry {
    std::vector<std::weak_ptr<const Recording>> recordings;  ///< One for each time that the file was opened.
    TimeBase time_base;
    std::unique_ptr<OpenDocument> document;
  };

  void follow_sides();
  OpenDocument* document_for(const std::shared_ptr<const Input>& input);
  void close_unneeded();
  Entry& entry_for(const Input& input);

  Workspace& workspace_;
  Activities& activities_;
  Messages& messages_;
  DocumentStore::Access access_;
  std::list<Entry> entries_;
  std::array<OpenDocument*, 2> shown_{};
  int active_ = 0;
};

}  // namespace hopscope
