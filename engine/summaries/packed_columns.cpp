#include "engine/summaries/packed_columns.hpp"

#include <algorithm>
#include <numeric>

#include "engine/dsp/levels.hpp"

namespace hopscope {

template <class Power>
void ColumnSum::add_powers(Power power_at, float frames) {
  if (frames <= 0) return;
  float* const sums = powers_.data();
  const std::size_t count = powers_.size();
  if (frames_ == 0) {
    for (std::size_t bin = 0; bin < count; ++bin) sums[bin] = power_at(bin);
  } else if (pool_ == Pool::max) {
    for (std::size_t bin = 0; bin < count; ++bin) sums[bin] = std::max(sums[bin], power_at(bin));
  } else {
    const float share = frames / (frames_ + frames);
    const float kept = frames_ / (frames_ + frames);
    for (std::size_t bin = 0; bin < count; ++bin) sums[bin] = kept * sums[bin] + share * power_at(bin);
  }
  frames_ += frames;
}

void ColumnSum::add(const PackedColumn& column) {
  add_powers([powers = column.powers.data()](std::size_t bin) { return PackedColumn::unpacked(powers[bin]); },
             column.frames);
}

void ColumnSum::add(std::span<const float> powers, float frames) {
  add_powers([powers = powers.data()](std::size_t bin) { return powers[bin]; }, frames);
}

PackedColumn PackedColumns::operator[](std::size_t index) const {
  const auto words = std::span(words_).subspan(index * pitch_, pitch_);
  PackedColumn column{.powers = words.subspan(head_words)};
  std::memcpy(&column.frames, &words[2], sizeof column.frames);
  return column;
}

void PackedColumns::append(const ColumnSum& sum) {
  const std::size_t index = size();
  words_.resize(words_.size() + pitch_);
  std::uint16_t* const words = &words_[index * pitch_];
  const float frames = sum.frames();
  std::memcpy(words + 2, &frames, sizeof frames);

  constexpr std::uint32_t half_step = 1U << (PackedColumn::dropped_bits - 1);
  const auto packed = [](float power) {
    const auto bits =
        std::min(std::bit_cast<std::uint32_t>(power) & 0x7FFFFFFFU, std::bit_cast<std::uint32_t>(highest_power));
    return static_cast<std::uint16_t>((bits + half_step) >> PackedColumn::dropped_bits);
  };
  if (frames > 0) std::ranges::transform(sum.powers(), words + head_words, packed);
  const std::uint32_t check = checksum(index);
  std::memcpy(words, &check, sizeof check);
}

void PackedColumns::append(const PackedColumns& other, std::size_t first, std::size_t count) {
  const auto words = std::span(other.words_).subspan(first * pitch_, count * pitch_);
  words_.insert(words_.end(), words.begin(), words.end());
}

/// Never 0 for zeros, which is what a power cut leaves.
std::uint32_t PackedColumns::checksum(std::size_t index) const {
  const auto words = std::span(words_).subspan(index * pitch_ + 2, pitch_ - 2);
  return std::accumulate(words.begin(), words.end(), std::uint32_t{0x68707363});
}

bool PackedColumns::is_intact() const {
  for (std::size_t index = 0; index < size(); ++index) {
    const std::uint32_t check = checksum(index);
    if (std::memcmp(&words_[index * pitch_], &check, sizeof check) != 0) return false;
  }
  return true;
}

}  // namespace hopscope
