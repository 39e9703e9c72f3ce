#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "engine/dsp/analysis.hpp"

namespace hopscope {

/// One pooled column, with each power as a float's exponent and first eight bits: true to 0.01 dB.
struct PackedColumn {
  float frames = 0;  ///< How many it pools, which is its weight in a mean. Without any it means nothing.
  std::span<const std::uint16_t> powers;

  static constexpr int dropped_bits = 15;
  static float unpacked(std::uint16_t power) { return std::bit_cast<float>(std::uint32_t{power} << dropped_bits); }
};

/// Pools columns into one.
class ColumnSum {
 public:
  ColumnSum(std::span<float> powers, Pool pool) : powers_(powers), pool_(pool) {}

  /// The first one replaces whatever the powers were.
  void add(const PackedColumn& column);
  void add(std::span<const float> powers, float frames);
  void clear() { frames_ = 0; }

  float frames() const { return frames_; }
  std::span<const float> powers() const { return powers_; }

 private:
  template <class Power>
  void add_powers(Power power_at, float frames);

  std::span<float> powers_;
  Pool pool_;
  float frames_ = 0;
};

/// Columns in memory as they are on disk, each with a checksum.
class PackedColumns {
 public:
  explicit PackedColumns(int bins, std::size_t count = 0) : pitch_(bins + head_words), words_(count * pitch_) {}

  std::size_t size() const { return words_.size() / pitch_; }
  PackedColumn operator[](std::size_t index) const;
  void append(const ColumnSum& sum);
  /// So many of another's, from `first` on.
  void append(const PackedColumns& other, std::size_t first, std::size_t count);

  std::size_t column_bytes() const { return 2 * pitch_; }
  std::string_view bytes() const { return {reinterpret_cast<const char*>(words_.data()), 2 * words_.size()}; }
  /// To be filled from a file, and then checked.
  void* data() { return words_.data(); }
  bool is_intact() const;

 private:
  static constexpr std::size_t head_words = 4;  ///< The checksum and the frames.
  std::uint32_t checksum(std::size_t index) const;

  std::size_t pitch_;
  std::vector<std::uint16_t> words_;
};

}  // namespace hopscope
