#include "engine/audio/decoders/flac_cursor.hpp"

#include <cmath>
#include <utility>

namespace hopscope {
namespace {

FlacCursor& cursor_of(void* client) { return *static_cast<FlacCursor*>(client); }

}  // namespace

std::int64_t first_flac_packet_byte(const Splice& stream, const std::stop_token& stop) {
  constexpr int block_header_bytes = 4;
  std::int64_t at = 4;
  for (bool is_last = false; !is_last && at + block_header_bytes <= stream.size();) {
    throw_if_stopped(stop);
    std::string header(block_header_bytes, '\0');
    stream.read(at, header.data(), block_header_bytes);
    is_last = big_endian(header, 0, 1) >= 0x80;
    at += block_header_bytes + static_cast<std::int64_t>(big_endian(header, 1, 3));
  }
  return at;
}

FlacCursor::FlacCursor(const Splice& stream)
    : stream_(stream), decoder_(FLAC__stream_decoder_new(), FLAC__stream_decoder_delete) {
  if (!decoder_) throw std::bad_alloc();
  stream_.header.at(4) = '\x80';  // STREAMINFO, as the last metadata. The rest need not be read.

  const auto read = [](const FLAC__StreamDecoder*, FLAC__byte* data, std::size_t* bytes, void* client) {
    return cursor_of(client).read(data, bytes);
  };
  const auto tell = [](const FLAC__StreamDecoder*, FLAC__uint64* byte, void* client) {
    *byte = cursor_of(client).position_;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
  };
  // With this the library can go back to just after a false start of a packet.
  const auto seek = [](const FLAC__StreamDecoder*, FLAC__uint64 byte, void* client) {
    cursor_of(client).position_ = static_cast<std::int64_t>(byte);
    return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
  };
  const auto length = [](const FLAC__StreamDecoder*, FLAC__uint64* bytes, void* client) {
    *bytes = cursor_of(client).stream_.size();
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
  };
  const auto at_end = [](const FLAC__StreamDecoder*, void* client) -> FLAC__bool {
    return cursor_of(client).position_ >= cursor_of(client).stream_.size() ? 1 : 0;
  };
  const auto write = [](const FLAC__StreamDecoder*, const FLAC__Frame* packet, const FLAC__int32* const* channels,
                        void* client) {
    cursor_of(client).receive(packet->header, channels);
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  };
  const auto metadata = [](const FLAC__StreamDecoder*, const FLAC__StreamMetadata* block, void* client) {
    cursor_of(client).info_ = block->data.stream_info;
  };
  // Starting in mid-packet is reported as an error. Real damage shows as frames that never come.
  const auto error = [](const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void*) {};

  const auto status =
      FLAC__stream_decoder_init_stream(decoder_.get(), read, seek, tell, length, at_end, write, metadata, error, this);
  if (status != FLAC__STREAM_DECODER_INIT_STATUS_OK) throw std::bad_alloc();
  if (FLAC__stream_decoder_process_until_end_of_metadata(decoder_.get()) == 0) info_ = {};
  if (failure_) std::rethrow_exception(failure_);
}

void FlacCursor::go_to(std::int64_t byte) {
  position_ = next_packet_byte_ = byte;
  if (FLAC__stream_decoder_flush(decoder_.get()) == 0) throw std::bad_alloc();
}

bool FlacCursor::decode_packet() {
  received_.reset();
  deliveries_ = 0;
  while (!received_) {
    const bool went_on = FLAC__stream_decoder_process_single(decoder_.get()) != 0;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (!went_on || FLAC__stream_decoder_get_state(decoder_.get()) >= FLAC__STREAM_DECODER_END_OF_STREAM) break;
  }
  return received_.has_value();
}

std::optional<FlacCursor::Packet> FlacCursor::next(Range wanted, float* out) {
  wanted_ = wanted;
  out_ = out;
  if (!decode_packet()) return std::nullopt;
  // libFLAC 1.4 makes up silence for missing packets, and in doing so wipes the good one after them. From a fresh start
  // it does not know that any are missing.
  if (deliveries_ > 1) {
    go_to(next_packet_byte_);
    if (!decode_packet()) return std::nullopt;
  }

  FLAC__uint64 end_byte = 0;
  if (!received_ || FLAC__stream_decoder_get_decode_position(decoder_.get(), &end_byte) == 0) return std::nullopt;
  next_packet_byte_ = static_cast<std::int64_t>(end_byte);
  return Packet{.frames = *received_, .end_byte = next_packet_byte_};
}

FLAC__StreamDecoderReadStatus FlacCursor::read(FLAC__byte* data, std::size_t* bytes) {
  const std::int64_t count = std::clamp<std::int64_t>(stream_.size() - position_, 0, static_cast<std::int64_t>(*bytes));
  *bytes = count;
  if (count == 0) return FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  try {
    stream_.read(position_, data, count);
  } catch (...) {  // It cannot be thrown through the library.
    failure_ = std::current_exception();
    return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
  }
  position_ += count;
  return FLAC__STREAM_DECODER_READ_STATUS_CONTINUE;
}

void FlacCursor::receive(const FLAC__FrameHeader& header, const FLAC__int32* const* channels) {
  if (header.channels != info_.channels || header.bits_per_sample != info_.bits_per_sample) return;
  ++deliveries_;
  const auto first = static_cast<std::int64_t>(header.number.sample_number);
  received_ = {first, first + header.blocksize};

  if (kept_ != nullptr) {
    kept_->resize(std::size_t{header.blocksize} * header.channels);
    wanted_ = *received_;
    out_ = kept_->data();
  }

  const Range part = received_->within(wanted_);
  if (part.empty()) return;
  const float scale = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
  const std::int64_t stride = header.channels;
  for (std::int64_t channel = 0; channel < stride; ++channel) {
    const FLAC__int32* const from = channels[channel] + (part.begin - first);
    float* const to = out_ + (part.begin - wanted_.begin) * stride + channel;
    for (std::int64_t frame = 0; frame < part.end - part.begin; ++frame)
      to[frame * stride] = static_cast<float>(from[frame]) * scale;
  }
}

}  // namespace hopscope
