#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "engine/base/range.hpp"

namespace hopscope {

/// Numbered blocks of samples that were costly to get. Past its budget it drops the oldest. Any thread may use it.
class BlockCache {
 public:
  using Block = std::shared_ptr<const std::vector<float>>;

  explicit BlockCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// Calls take(block, its frames, the wanted ones among them) for the blocks that cover `range`. All but the last
  /// block of the `length` frames hold `block_frames`, and make(frames) makes one.
  template <class Make, class Take>
  void visit(Range range, std::int64_t block_frames, std::int64_t length, Make make, Take take) {
    for (auto number = range.begin / block_frames; number * block_frames < range.end; ++number) {
      const Range frames = Range{number * block_frames, (number + 1) * block_frames}.within({0, length});
      take(get(number, [&] { return make(frames); })->data(), frames, range.within(frames));
    }
  }

 private:
  /// Calls `make` where the block is not held. Two threads may each make the same one, so that neither waits for the
  /// other's disk.
  Block get(std::int64_t number, const std::function<std::vector<float>()>& make);

  std::size_t budget_bytes_;
  std::mutex mutex_;
  std::size_t held_bytes_ = 0;
  std::unordered_map<std::int64_t, Block> blocks_;
  std::deque<std::int64_t> oldest_first_;
};

}  // namespace hopscope
