#include "engine/source/block_cache.hpp"

namespace hopscope {

BlockCache::Block BlockCache::get(std::int64_t number, const std::function<std::vector<float>()>& make) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = blocks_.find(number); found != blocks_.end()) return found->second;
  }

  Block block = std::make_shared<const std::vector<float>>(make());
  const std::scoped_lock lock(mutex_);
  if (!blocks_.emplace(number, block).second) return block;
  oldest_first_.push_back(number);
  held_bytes_ += block->size() * sizeof(float);

  for (; held_bytes_ > budget_bytes_; oldest_first_.pop_front())
    held_bytes_ -= blocks_.extract(oldest_first_.front()).mapped()->size() * sizeof(float);
  return block;
}

}  // namespace hopscope
