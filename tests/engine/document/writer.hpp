#pragma once

#include <gmock/gmock.h>

#include "engine/document/document.hpp"
#include "engine/document/timeline_store.hpp"

namespace hopscope::test {

inline Label label_named(const std::string& text, double start_s = 1) {
  return {.start_s = start_s, .end_s = start_s + 1, .text = text};
}

inline std::vector<std::string> texts_of(const LabelList& list) {
  std::vector<std::string> texts;
  for (const LabelEntry& entry : list.entries) texts.push_back(entry.label->text);
  return texts;
}

/// A Document, edited by its labels' texts.
struct Editor {
  Document document;

  std::vector<std::string> texts() const { return texts_of(*document.labels()); }
  const LabelEntry& entry(const std::string& text) const {
    for (const LabelEntry& one : document.labels()->entries) {
      if (one.label->text == text) return one;
    }
    throw std::runtime_error("There is no label " + text);
  }
  void add(const std::string& text) { document.apply(Edit::adding(random_label_id(), label_named(text))); }
  void remove(const std::string& text) { document.apply(Edit::removing(*document.labels(), entry(text).id)); }
  void change(const std::string& text, const std::function<void(Label&)>& edit) {
    Label label = *entry(text).label;
    edit(label);
    document.apply(Edit::replacing(*document.labels(), entry(text).id, label));
  }
  void rename(const std::string& text, const std::string& new_text) {
    change(text, [&](Label& label) { label.text = new_text; });
  }
};

/// What one window does with a recording's labels, without the window.
struct Writer : Editor {
  explicit Writer(const std::filesystem::path& recording,
                  DocumentStore::Access access = DocumentStore::Access::read_write)
      : store(std::make_unique<DocumentStore>(InputSpec{recording}, access)) {
    sync();
  }
  explicit Writer(const Input& input) : store(make_label_keeper(input, LabelKeeper::Access::read_write)) { sync(); }

  void sync() {
    const LabelSnapshot sent = document.labels();
    const DocumentStore::Synced result = store->sync(*document.saved_labels(), *sent);
    document.rebase(sent, result.labels, result.unsaved);
    path = result.path;
    conflicts += result.conflicts;
    for (const std::string& sentence : result.warnings) warnings += sentence + '\n';
  }
  void add_and_sync(const std::string& text) {
    add(text);
    sync();
  }

  std::unique_ptr<LabelKeeper> store;
  std::filesystem::path path;
  std::size_t conflicts = 0;
  std::string warnings;
};

}  // namespace hopscope::test
