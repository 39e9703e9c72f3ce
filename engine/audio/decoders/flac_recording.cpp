#include "engine/audio/decoders/flac_recording.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "engine/audio/decoders/flac_check.hpp"
#include "engine/audio/decoders/flac_cursor.hpp"
#include "engine/base/errors.hpp"
#include "engine/source/block_cache.hpp"
#include "engine/source/flac_stream.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

constexpr std::size_t cache_bytes = std::size_t{128} << 20;
constexpr std::int64_t least_block_frames = 16384;

/// By frame, the byte from which its packet is the next. They are learnt while decoding, so no seek table is needed.
using Landmarks = std::map<std::int64_t, std::int64_t>;

/// Looks at the start, the end and some places between. Nothing where these do not make one stream of that length.
std::optional<Landmarks> survey(FlacCursor& cursor, Range bytes, std::int64_t frames, const std::stop_token& stop) {
  constexpr int probes = 8;
  Landmarks landmarks{{0, bytes.begin}};
  const auto follows_on = [&](const FlacCursor::Packet& packet) {
    const auto [last_frame, last_byte] = *landmarks.rbegin();
    if (packet.end_byte <= last_byte) return true;  // One that an earlier probe has passed.
    landmarks.emplace(packet.frames.end, packet.end_byte);
    return packet.frames.begin >= last_frame;
  };
  for (int probe = 0; probe < probes; ++probe) {
    throw_if_stopped(stop);
    cursor.go_to(bytes.begin + bytes.size() * probe / probes);
    const auto packet = cursor.next();
    if (probe == 0 && (!packet || packet->frames.begin != 0)) return std::nullopt;
    if (packet && !follows_on(*packet)) return std::nullopt;
  }

  // Twice the largest packet there can be, or as far back as the last landmark.
  const auto& info = cursor.info();
  const std::int64_t tail_bytes = std::int64_t{info.max_blocksize} * info.channels * info.bits_per_sample / 4 + 1024;
  cursor.go_to(std::max(landmarks.rbegin()->second, bytes.end - tail_bytes));
  while (const auto packet = cursor.next()) {
    throw_if_stopped(stop);
    if (!follows_on(*packet)) return std::nullopt;
  }
  return landmarks.rbegin()->first == frames ? std::optional(landmarks) : std::nullopt;
}

class FlacRecording final : public Recording, private FlacStream {
 public:
  FlacRecording(Splice stream, const FLAC__StreamMetadata_StreamInfo& info, double rate_hz, Landmarks landmarks)
      : Recording(rate_hz, static_cast<int>(info.channels)),
        stream_(std::move(stream)),
        length_(landmarks.rbegin()->first),
        full_scale_(full_scale_of_bits(static_cast<int>(info.bits_per_sample))),
        bits_(static_cast<int>(info.bits_per_sample)),
        has_equal_packets_(info.min_blocksize == info.max_blocksize),
        packet_frames_(info.max_blocksize),
        block_frames_(ceil_div(least_block_frames, packet_frames_) * packet_frames_),
        landmarks_(std::move(landmarks)) {}

  std::int64_t length() const override { return length_; }
  bool is_decoded_on_demand() const override { return true; }
  const FlacStream* flac() const override { return this; }
  float full_scale_at(std::int64_t /*sample*/) const override { return full_scale_; }

  void read(Range range, float* out) const override {
    const auto copy = [&](const float* block, Range frames, Range part) {
      out = std::copy_n(block + (part.begin - frames.begin) * channels(), part.size() * channels(), out);
    };
    blocks_.visit(
        range, block_frames_, length_, [this](Range frames) { return decode(frames); }, copy);
  }

  std::vector<Range> doubtful_frames(const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    const std::vector<Landmark> marks(landmarks_.begin(), landmarks_.end());
    lock.unlock();

    std::vector<Range> doubtful(marks.size() - 1);
    parallel_for(std::ssize(doubtful), [&](std::int64_t index, int /*worker*/) {
      const Range frames{marks[index].first, marks[index + 1].first};
      const Range packets{ceil_div(frames.begin, packet_frames_), ceil_div(frames.end, packet_frames_)};
      if (!holds_intact_packets(stream_, {marks[index].second, marks[index + 1].second}, packets, stop))
        doubtful[index] = frames;
    });
    std::erase_if(doubtful, std::mem_fn(&Range::empty));
    return doubtful;
  }

 private:
  using Landmark = std::pair<std::int64_t, std::int64_t>;

  FlacFormat format() const override { return {channels(), bits_, static_cast<int>(packet_frames_)}; }

  void read_bytes(Range bytes, std::byte* out) const override { stream_.read(bytes.begin, out, bytes.size()); }

  std::optional<FlacSpan> span_around(Range frames) const override {
    if (!has_equal_packets_) return std::nullopt;
    // Finding a place takes some decoding, so near an end of the file the span goes on to that.
    constexpr std::int64_t near_frames = 1 << 17;
    const std::int64_t reach = std::max(near_frames, 3 * packet_frames_);
    const Landmark first = landmark_near(frames.begin <= reach ? 0 : frames.begin);
    const Landmark last = landmark_near(frames.end + reach >= length_ ? length_ : frames.end + 2 * packet_frames_);

    const bool is_sound = first.first % packet_frames_ == 0 && first.first + reach >= frames.begin &&
                          last.first >= frames.end && first.second < last.second;
    if (!is_sound) return std::nullopt;
    return FlacSpan{.frames = {first.first, last.first}, .bytes = {first.second, last.second}};
  }

  /// As landmark_before, for any frame up to the length.
  Landmark landmark_near(std::int64_t frame) const {
    if (frame == 0) return landmarks_around(0).first;
    if (frame == length_) return landmarks_around(length_ - 1).second;
    auto cursor = borrow_cursor();
    const Landmark found = landmark_before(frame, *cursor);
    give_back(std::move(cursor));
    return found;
  }

  std::vector<float> decode(Range frames) const {
    std::vector<float> samples(frames.size() * channels());
    auto cursor = borrow_cursor();
    cursor->go_to(landmark_before(frames.begin, *cursor).second);

    std::vector<Range> lost;
    std::int64_t decoded_to = frames.begin;
    while (const auto packet = cursor->next(frames, samples.data())) {
      if (packet->frames.begin > decoded_to) lost.push_back({decoded_to, std::min(packet->frames.begin, frames.end)});
      decoded_to = std::max(decoded_to, packet->frames.end);
      // Later blocks, and earlier ones, will start at or near these.
      if (packet->frames.end <= frames.begin || packet->frames.end + packet_frames_ > frames.end) remember(*packet);
      if (packet->frames.end >= frames.end) break;
    }
    if (decoded_to < frames.end) lost.push_back({decoded_to, frames.end});
    if (!lost.empty()) {
      add_gaps(lost);
      faults().report(fmt::format("The file is damaged near {:.1f} s; what cannot be decoded shows as a gap.",
                                  static_cast<double>(lost.front().begin) / rate_hz()));
    }

    give_back(std::move(cursor));
    return samples;
  }

  /// One that is at most two packets before the frame, unless damage is in the way. Each probe narrows the landmarks
  /// around it.
  Landmark landmark_before(std::int64_t frame, FlacCursor& cursor) const {
    constexpr int most_probes = 64;
    std::int64_t most_bytes = stream_.size();  // From here on, a probe finds no packet that ends by the frame.
    for (int probe = 0;; ++probe) {
      const auto [before, after] = landmarks_around(frame);
      most_bytes = std::min(most_bytes, after.second);
      if (frame - before.first <= 2 * packet_frames_ || probe == most_probes || most_bytes <= before.second + 1)
        return before;

      // It aims into the last packet but one before the frame. Where the bit rate varies much, halving is surer.
      const double share = (static_cast<double>(frame - before.first) - 1.6 * static_cast<double>(packet_frames_)) /
                           static_cast<double>(after.first - before.first);
      std::int64_t byte = before.second + std::llround(share * static_cast<double>(after.second - before.second));
      if (byte >= most_bytes || (probe > 2 && probe % 2 == 1)) byte = std::midpoint(before.second, most_bytes);

      cursor.go_to(byte);
      const auto packet = cursor.next();
      if (packet) remember(*packet);
      if (!packet || packet->frames.end > frame) most_bytes = byte;
    }
  }

  std::pair<Landmark, Landmark> landmarks_around(std::int64_t frame) const {
    const std::scoped_lock lock(mutex_);
    const auto after = landmarks_.upper_bound(frame);
    return {*std::prev(after), *after};
  }

  void remember(const FlacCursor::Packet& packet) const {
    const std::scoped_lock lock(mutex_);
    if (packet.frames.end < length_) landmarks_.emplace(packet.frames.end, packet.end_byte);
  }

  std::unique_ptr<FlacCursor> borrow_cursor() const {
    std::unique_lock lock(mutex_);
    if (idle_cursors_.empty()) {
      lock.unlock();
      return std::make_unique<FlacCursor>(stream_);
    }
    auto cursor = std::move(idle_cursors_.back());
    idle_cursors_.pop_back();
    return cursor;
  }

  void give_back(std::unique_ptr<FlacCursor> cursor) const {
    const std::scoped_lock lock(mutex_);
    idle_cursors_.push_back(std::move(cursor));
  }

  Splice stream_;
  std::int64_t length_;
  float full_scale_;
  int bits_;
  bool has_equal_packets_;
  std::int64_t packet_frames_;
  std::int64_t block_frames_;
  mutable BlockCache blocks_{cache_bytes};
  mutable std::mutex mutex_;  ///< Guards the two below.
  mutable Landmarks landmarks_;
  mutable std::vector<std::unique_ptr<FlacCursor>> idle_cursors_;
};

}  // namespace

std::shared_ptr<const Recording> open_flac_on_demand(const Splice& stream, std::int64_t claimed_frames, double rate_hz,
                                                     const std::stop_token& stop) {
  if (claimed_frames == 0) return nullptr;
  FlacCursor cursor(stream);
  if (cursor.info().max_blocksize < FLAC__MIN_BLOCK_SIZE) return nullptr;

  const Range bytes{first_flac_packet_byte(stream, stop), stream.size()};
  auto landmarks = bytes.empty() ? std::nullopt : survey(cursor, bytes, claimed_frames, stop);
  return landmarks ? std::make_shared<FlacRecording>(stream, cursor.info(), rate_hz, std::move(*landmarks)) : nullptr;
}

std::vector<Range> doubtful_flac_frames(const Recording& recording, const std::stop_token& stop) {
  const auto* flac = dynamic_cast<const FlacRecording*>(&recording);
  return flac != nullptr ? flac->doubtful_frames(stop) : std::vector<Range>();
}

}  // namespace hopscope
