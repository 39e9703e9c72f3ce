#include "engine/labels/entry_writer.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

namespace hopscope {
namespace {

constexpr std::size_t fewest_worth_keeping = 5000;
constexpr std::size_t most_spare_lists = 6;

struct SpareLists {
  std::mutex mutex;
  std::deque<std::vector<LabelEntry>> lists;  ///< The latest first.
};

/// Snapshots share it, since some outlive the statics.
const std::shared_ptr<SpareLists>& spare_lists() {
  static const auto spare = std::make_shared<SpareLists>();
  return spare;
}

}  // namespace

EntryWriter::EntryWriter(std::size_t expected_count) {
  SpareLists& spare = *spare_lists();
  if (expected_count >= fewest_worth_keeping) {
    const std::scoped_lock lock(spare.mutex);
    const auto nearest = std::ranges::min_element(spare.lists, {}, [&](const std::vector<LabelEntry>& list) {
      return std::max(list.size(), expected_count) - std::min(list.size(), expected_count);
    });
    if (nearest != spare.lists.end()) {
      entries_ = std::move(*nearest);
      spare.lists.erase(nearest);
    }
  }
  if (entries_.capacity() < expected_count) entries_.reserve(expected_count + expected_count / 16);
}

std::vector<LabelEntry> EntryWriter::take() {
  entries_.resize(count_);
  return std::move(entries_);
}

LabelSnapshot share(LabelList list) {
  const auto retire = [spare = spare_lists()](LabelList* unused) {
    const std::unique_ptr<LabelList> owner(unused);
    if (unused->entries.size() < fewest_worth_keeping) return;
    const std::scoped_lock lock(spare->mutex);
    spare->lists.push_front(std::exchange(unused->entries, {}));
    if (spare->lists.size() <= most_spare_lists) return;
    unused->entries = std::move(spare->lists.back());  // To be destroyed after the lock.
    spare->lists.pop_back();
  };
  return {new LabelList(std::move(list)), retire};
}

}  // namespace hopscope
