#pragma once

#include <cstdint>
#include <vector>

namespace hopscope {

/// Percentiles of any number of levels, in bounded memory. Up to a few thousand they are NumPy's; beyond that they come
/// from a histogram, and are true to 0.05 dB.
class LevelSpread {
 public:
  void add(float db);
  void clear();
  /// The level that this share of them, from 0 to 100, stays under. There must be one.
  double percentile(double percent);

 private:
  void count(float db);

  std::vector<float> levels_db_;
  bool is_sorted_ = false;
  std::vector<std::uint32_t> histogram_;  ///< In place of the levels, once they are many.
  std::int64_t total_ = 0;
};

}  // namespace hopscope
