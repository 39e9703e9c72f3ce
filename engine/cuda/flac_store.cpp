#include "engine/cuda/flac_store.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/cuda/flac_launch.hpp"

namespace hopscope::cuda {
namespace {

constexpr std::int64_t most_stored_samples = 1 << 24;
constexpr std::size_t most_entries = 256;

std::int64_t samples_in(const FlacSpan& span, const FlacFormat& format) {
  return flac::SpanWork{.frames = span.frames}.pitch() * format.channels;
}
std::int64_t words_in(const FlacSpan& span) { return span.bytes.size() / 4 + flac::Bytes::spare_words; }

/// Even 24 bits of noise take little more than three bytes.
std::int64_t words_for(std::int64_t samples) { return samples / 4 * 3; }

/// Growing waits for the whole device, so it goes in large steps.
template <class Value>
Value* reserve_amply(DeviceMemory& memory, std::size_t count) {
  constexpr std::size_t least_count = 1 << 13;
  return memory.reserve<Value>(std::bit_ceil(std::max(count, least_count)));
}

}  // namespace

bool FlacStore::can_hold(const FlacSpan& span, const FlacFormat& format) {
  return !span.bytes.empty() && samples_in(span, format) <= most_stored_samples &&
         words_in(span) <= words_for(most_stored_samples);
}

bool FlacStore::has_room_for(const FlacSpan& span, const FlacFormat& format) const {
  return entries_.size() < most_entries &&
         std::cmp_less_equal(used_words_ + words_in(span), words_.bytes() / sizeof(std::uint32_t)) &&
         std::cmp_less_equal(used_samples_ + samples_in(span, format), samples_.bytes() / sizeof(std::int32_t));
}

void FlacStore::make_room_for(std::int64_t samples) {
  if (std::cmp_less_equal(used_samples_ + samples, samples_.bytes() / sizeof(std::int32_t))) return;
  clear();
  reserve_amply<std::int32_t>(samples_, std::min(samples, most_stored_samples));
  words_.reserve<std::uint32_t>(words_for(static_cast<std::int64_t>(samples_.bytes() / sizeof(std::int32_t))));
}

void FlacStore::make_room_for(const FlacSpan& span, const FlacFormat& format) {
  if (has_room_for(span, format)) return;
  clear();
  make_room_for(std::max(samples_in(span, format), ceil_div(words_in(span), 3) * 4));
  words_.reserve<std::uint32_t>(words_in(span));  // In case growing has failed halfway before.
}

const FlacStore::Entry* FlacStore::find(const std::shared_ptr<const Recording>& recording, std::int64_t frame) const {
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    const bool is_same = !entry.recording.owner_before(recording) && !recording.owner_before(entry.recording);
    return is_same && frame >= entry.span.frames.begin && frame < entry.span.frames.end;
  });
  return found == entries_.rend() ? nullptr : &*found;
}

const FlacStore::Entry& FlacStore::add(const std::shared_ptr<const Recording>& recording, const FlacSpan& span,
                                       const std::stop_token& stop) {
  const FlacStream& stream = *recording->flac();
  std::uint32_t* const words = words_.as<std::uint32_t>() + used_words_;
  const auto read = [&](Range bytes, std::byte* buffer) { stream.read_bytes(bytes, buffer); };
  conveyor_.send(span.bytes, 1, read, words, stop);

  const flac::SpanWork work{.bytes = {words, static_cast<std::uint32_t>(span.bytes.size())},
                            .format = stream.format(),
                            .frames = span.frames,
                            .samples = samples_.as<std::int32_t>() + used_samples_};
  used_words_ += words_in(span);
  used_samples_ += samples_in(span, work.format);
  return entries_.emplace_back(Entry{recording, work});
}

void FlacStore::decode() {
  std::vector<flac::SpanWork> spans;
  std::size_t packets = 0;
  for (std::size_t index = decoded_entries_; index < entries_.size(); ++index)
    packets += spans.emplace_back(entries_[index].span).packet_count();
  if (spans.empty()) return;

  auto* notes = reserve_amply<flac::PacketNote>(packet_notes_, packets);
  check(cudaMemsetAsync(notes, 0, packets * sizeof *notes, stream_.get()), "clear memory");
  for (flac::SpanWork& span : spans) span.packets = std::exchange(notes, notes + span.packet_count());

  int* const has_failed = failures_.reserve<int>(most_entries);
  std::fill_n(has_failed, spans.size(), 0);
  decode_spans(spans, load_table(spans, table_, stream_), has_failed, stream_);
  stream_.synchronize();
  for (std::size_t index = 0; index < spans.size(); ++index)
    entries_[decoded_entries_++].has_failed = has_failed[index] != 0;
}

void FlacStore::clear() {
  entries_.clear();
  decoded_entries_ = 0;
  used_words_ = used_samples_ = 0;
}

}  // namespace hopscope::cuda
