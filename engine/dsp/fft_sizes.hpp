#pragma once

#include <cstdint>
#include <initializer_list>

namespace hopscope {

/// Whether no prime factor is above 7. Both back ends transform such a size quickly. It must be positive.
constexpr bool is_quick_size(std::int64_t size) {
  for (const int prime : {2, 3, 5, 7}) {
    while (size % prime == 0) size /= prime;
  }
  return size == 1;
}

}  // namespace hopscope
