#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace hopscope {

/// Numbered blocks of samples that were costly to get. Past its budget it drops the oldest. Any thread may use it.
class BlockCache {
 public:
  using Block = std::shared_ptr<const std::vector<float>>;

  explicit BlockCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// Calls `make` where the block is not held. Two threads may each make the same one, so that neither waits for the
  /// other's disk.
  Block get(std::int64_t number, const std::function<std::vector<float>()>& make);

 private:
  std::size_t budget_bytes_;
  std::mutex mutex_;
  std::size_t held_bytes_ = 0;
  std::unordered_map<std::int64_t, Block> blocks_;
  std::deque<std::int64_t> oldest_first_;
};

}  // namespace hopscope
