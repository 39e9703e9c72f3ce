#pragma once

#include "engine/labels/label_list.hpp"

namespace hopscope {

/// Builds a long list of entries that is much like an earlier one, as every edit does.
///
/// Copying an entry and destroying it both count a reference, which for 100,000 labels is several milliseconds of cache
/// misses. So a snapshot that is no longer used leaves its entries behind, and the next list is written over them:
/// where the right entry is there already, nothing is counted.
class EntryWriter {
 public:
  explicit EntryWriter(std::size_t expected_count);

  void add(const LabelEntry& entry) {
    if (count_ == entries_.size()) {
      entries_.push_back(entry);
    } else if (entries_[count_] != entry) {
      entries_[count_] = entry;
    }
    ++count_;
  }
  std::vector<LabelEntry> take();

 private:
  std::vector<LabelEntry> entries_;
  std::size_t count_ = 0;
};

/// A snapshot that leaves its entries to later EntryWriters. Any thread may destroy it.
LabelSnapshot share(LabelList list);

}  // namespace hopscope
