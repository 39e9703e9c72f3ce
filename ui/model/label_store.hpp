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
  /// Those that are drawn, measured and exported: without rejected hits, unless those are shown. Never null.
  LabelSnapshot labels_of(int side_index) const;
  // Those of the active side.
  OpenDocument* document() const { return document_of(active_); }
  LabelSnapshot labels() const { return labels_of(active_); }
  /// With the rejected hits and the reviews.
  LabelSnapshot all_labels() const;
  /// The file that holds them; empty until there is one.
  std::filesystem::path path() const { return document() != nullptr ? document()->path() : ""; }
  /// The present ones, and any earlier ones that are still kept.
  std::vector<OpenDocument*> all_documents() const;

  bool shows_rejected() const { return shows_rejected_; }
  void show_rejected(bool is_shown);

 Q_SIGNALS:
  /// Either side's labels have changed, or the active side has others.
  void changed();
  /// Any document has ended a reading or saving.
  void synced();

 private:
  struct Entry {
    std::vector<std::weak_ptr<const Recording>> recordings;  ///< One for each time that the file was opened.
    // These three tell one document from another.
    std::filesystem::path home;
    std::uint64_t identity = 0;
    TimeBase time_base;
    std::unique_ptr<OpenDocument> document;
  };

  void follow_sides();
  OpenDocument* document_for(const std::shared_ptr<const Input>& input);
  void follow_labels();
  void close_unneeded();
  Entry& entry_for(const Input& input);

  Workspace& workspace_;
  Activities& activities_;
  Messages& messages_;
  DocumentStore::Access access_;
  std::list<Entry> entries_;
  std::array<OpenDocument*, 2> shown_{};
  std::array<LabelSnapshot, 2> all_;  ///< That in_use_ was made from.
  std::array<LabelSnapshot, 2> in_use_;
  int active_ = 0;
  bool shows_rejected_ = false;
};

}  // namespace hopscope
