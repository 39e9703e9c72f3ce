#pragma once

#include <cstdint>
#include <string_view>

namespace hopscope {

constexpr std::uint64_t hash_of_nothing = 0xCBF29CE484222325U;

/// FNV-1a. Pass an earlier result as `hash` to go on from it. It names stored files and labels, so it must never
/// change.
constexpr std::uint64_t stable_hash(std::string_view bytes, std::uint64_t hash = hash_of_nothing) {
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3U;
  return hash;
}

}  // namespace hopscope
