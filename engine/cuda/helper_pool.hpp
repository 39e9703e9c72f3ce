#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/backend/backend.hpp"

namespace hopscope::cuda {

/// Back ends that are lent out one to a thread. They are made when first needed, and then kept. Any thread may call.
class HelperPool : public std::enable_shared_from_this<HelperPool> {
 public:
  using Maker = std::function<std::unique_ptr<Backend>()>;

  HelperPool(int most_helpers, Maker make) : unmade_(most_helpers), make_(std::move(make)) {}

  /// Waits while all are lent. The helper comes back when its last pointer goes. Throws Cancelled or BackendError.
  std::shared_ptr<Backend> borrow(const std::stop_token& stop);
  /// Of those that are not lent.
  void forget_samples();

 private:
  std::unique_ptr<Backend> take_or_make(const std::stop_token& stop);
  void give_back(std::unique_ptr<Backend> helper);

  std::mutex mutex_;  ///< Guards the two below.
  std::vector<std::unique_ptr<Backend>> idle_;
  int unmade_;
  std::condition_variable_any has_one_;
  Maker make_;
};

}  // namespace hopscope::cuda
