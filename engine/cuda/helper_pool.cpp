#include "engine/cuda/helper_pool.hpp"

#include "engine/base/errors.hpp"

namespace hopscope::cuda {

std::shared_ptr<Backend> HelperPool::borrow(const std::stop_token& stop) {
  const auto bring_back = [pool = shared_from_this()](Backend* helper) {
    pool->give_back(std::unique_ptr<Backend>(helper));
  };
  return {take_or_make(stop).release(), bring_back};
}

std::unique_ptr<Backend> HelperPool::take_or_make(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  has_one_.wait(lock, stop, [this] { return !idle_.empty() || unmade_ > 0; });
  throw_if_stopped(stop);
  if (!idle_.empty()) {
    std::unique_ptr<Backend> helper = std::move(idle_.back());
    idle_.pop_back();
    return helper;
  }

  --unmade_;
  lock.unlock();
  try {
    return make_();
  } catch (...) {
    give_back(nullptr);
    throw;
  }
}

void HelperPool::give_back(std::unique_ptr<Backend> helper) {
  const std::scoped_lock lock(mutex_);
  if (helper) {
    idle_.push_back(std::move(helper));
  } else {
    ++unmade_;
  }
  has_one_.notify_all();
}

void HelperPool::forget_samples() {
  const std::scoped_lock lock(mutex_);
  for (const auto& helper : idle_) helper->forget_samples();
}

}  // namespace hopscope::cuda
