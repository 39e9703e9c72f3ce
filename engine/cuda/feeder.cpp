#include "engine/cuda/feeder.hpp"

#include <algorithm>
#include <bit>

#include "engine/backend/buffer_recording.hpp"
#include "engine/cuda/device_buffer.hpp"
#include "engine/cuda/gather.hpp"

namespace hopscope::cuda {
namespace {

/// Of all channels together. It is also what one damaged packet sends back to the host.
constexpr std::int64_t most_span_samples = 1 << 22;
/// The host decodes fewer in less time than the GPU takes for a single packet.
constexpr std::int64_t least_span_frames = 1 << 15;

/// Null unless its samples are on the GPU already.
const float* device_floats_of(const Origin& origin) {
  const auto* const held = dynamic_cast<const BufferRecording*>(origin.source.get());
  if (held == nullptr || held->buffer().host_data() != nullptr) return nullptr;
  return DeviceBuffer::floats_of(held->buffer()) + origin.first * held->frame_values();
}

/// For each origin, up to which frame it and the ones that follow closely need its source.
std::vector<std::int64_t> needed_ends(const std::vector<Origin>& origins) {
  std::vector<std::int64_t> ends(origins.size());
  for (std::size_t index = origins.size(); index-- > 0;) {
    ends[index] = origins[index].in_source().end;
    if (index + 1 == origins.size()) continue;
    const Origin& next = origins[index + 1];
    if (next.source == origins[index].source && next.first <= ends[index] + least_span_frames)
      ends[index] = std::max(ends[index], ends[index + 1]);
  }
  return ends;
}

Slice slice_of(const Origin& origin, const flac::SpanWork& span, float* target) {
  const Channel channel = origin.channel.value_or(Channel());
  return {.target = target,
          .count = static_cast<int>(origin.samples.size()),
          .integers = span.samples + channel.index() * span.pitch() + (origin.first - span.frames.begin),
          .pitch = span.pitch(),
          .channels = span.format.channels,
          .kind = channel.kind(),
          .full_scale_step = std::ldexp(1.0F, 1 - span.format.bits),
          .gain = origin.gain};
}

}  // namespace

/// Puts one range of a signal together on the GPU, from its origins.
class Feeder::Assembly {
 public:
  Assembly(Feeder& feeder, const Signal& signal, SampleRange samples, float* device, const std::stop_token& stop)
      : feeder_(feeder), store_(feeder.flac_), signal_(signal), samples_(samples), device_(device), stop_(stop) {}

  void run() {
    const std::vector<Origin> origins = origins_of(signal_, samples_);
    const auto spares_the_host = [this](const Origin& one) {
      return is_usual_flac(one) || has_bytes(one) || device_floats_of(one) != nullptr;
    };
    if (std::ranges::none_of(origins, spares_the_host))
      return signal_.is_int16() ? send_as_int16() : send_from_host(samples_);

    clear_silence(origins);
    if (const std::int64_t samples = samples_to_decode(origins); samples > 0) store_.make_room_for(samples);
    const std::vector<std::int64_t> ends = needed_ends(origins);
    for (std::size_t index = 0; index < origins.size(); ++index) {
      const Origin& origin = origins[index];
      if (is_usual_flac(origin)) {
        add_flac(origin, ends[index]);
      } else {
        parts_.push_back({origin});
      }
    }
    finish_parts();
  }

 private:
  struct Part {
    Origin origin;
    const FlacStore::Entry* decoded = nullptr;
  };

  /// The decoder gives one real channel.
  bool is_usual_flac(const Origin& origin) const {
    return !signal_.is_complex() && origin.source && origin.source->flac() != nullptr &&
           flac::is_usual(origin.source->flac()->format());
  }
  /// Whether its source stores just this signal, in 8 bits.
  bool has_bytes(const Origin& origin) const {
    return origin.source && origin.source->byte_samples() &&
           origin.source->frame_values() == signal_.values_per_sample();
  }

  std::int64_t values_in(SampleRange samples) const { return samples.size() * signal_.values_per_sample(); }
  float* place_of(SampleRange samples) const { return device_ + values_in({samples_.begin, samples.begin}); }

  void send_from_host(SampleRange samples) {
    const auto read = [this](Range part, std::byte* buffer) {
      signal_.read_values(part, reinterpret_cast<float*>(buffer));
    };
    feeder_.conveyor_.send(samples, signal_.values_per_sample() * std::int64_t{sizeof(float)}, read, place_of(samples),
                           stop_);
  }

  void send_as_int16() {
    const std::int64_t count = values_in(samples_);
    auto* const shorts = feeder_.narrow_samples_.reserve<std::int16_t>(std::bit_ceil<std::size_t>(count));
    feeder_.send_int16(signal_, samples_, shorts, stop_);
    const Slice all{.target = device_, .count = static_cast<int>(count), .shorts = shorts};
    gather({&all, 1}, feeder_.slice_table_, feeder_.stream_);
  }

  /// Nothing where the file fails, which reading the signal knows how to deal with.
  std::optional<Slice> send_bytes(const Origin& origin) {
    // Growing waits for the whole device, so it goes in large steps.
    auto* const all = feeder_.narrow_samples_.reserve<std::uint8_t>(std::bit_ceil<std::size_t>(values_in(samples_)));
    std::uint8_t* const own = all + values_in({samples_.begin, origin.samples.begin});
    const auto read = [&](Range part, std::byte* buffer) { origin.source->read_bytes(part, buffer); };
    try {
      feeder_.conveyor_.send(origin.in_source(), signal_.values_per_sample(), read, own, stop_);
    } catch (const FileError&) {
      return std::nullopt;
    }
    return Slice{.target = place_of(origin.samples),
                 .count = static_cast<int>(values_in(origin.samples)),
                 .bytes = own,
                 .form = origin.source->byte_samples().value_or(ByteSamples()),
                 .gain = origin.gain};
  }

  void clear_silence(const std::vector<Origin>& origins) const {
    std::int64_t sounding = 0;
    for (const Origin& origin : origins) sounding += origin.samples.size();
    if (sounding < samples_.size())
      check(cudaMemsetAsync(device_, 0, values_in(samples_) * sizeof(float), feeder_.stream_.get()), "clear memory");
  }

  /// With a margin, since a span is wider than what it is asked for. 0 where it is too little for the GPU.
  std::int64_t samples_to_decode(const std::vector<Origin>& origins) const {
    std::int64_t samples = 0;
    for (const Origin& origin : origins) {
      if (is_usual_flac(origin) && store_.find(origin.source, origin.first) == nullptr)
        samples += origin.samples.size() * origin.source->channels();
    }
    return samples < least_span_frames ? 0 : samples + samples / 8;
  }

  void add_flac(const Origin& origin, std::int64_t needed_end) {
    const std::int64_t most_frames = most_span_samples / origin.source->channels();
    for (SampleRange rest = origin.in_source(); !rest.empty();) {
      const Range wanted{rest.begin, std::min(needed_end, rest.begin + most_frames)};
      const FlacStore::Entry* entry = store_.find(origin.source, rest.begin);
      if (entry == nullptr && wanted.size() >= least_span_frames) entry = send_span(origin.source, wanted);
      const std::int64_t end = entry != nullptr ? entry->span.frames.end : wanted.end;
      parts_.push_back({origin.cut_to({rest.begin, end}), entry});
      rest.begin = end;
    }
  }

  /// Null where these frames are left to the host.
  const FlacStore::Entry* send_span(const std::shared_ptr<const Recording>& source, Range frames) {
    const FlacStream& stream = *source->flac();
    std::optional<FlacSpan> span;
    try {
      span = stream.span_around(frames);
    } catch (const FileError&) {
      return nullptr;  // Reading the signal knows what to make of it: a timeline shows such a file as a gap.
    }
    if (!span || !FlacStore::can_hold(*span, stream.format())) return nullptr;
    if (!store_.has_room_for(*span, stream.format())) {
      finish_parts();
      store_.make_room_for(*span, stream.format());
    }
    try {
      return &store_.add(source, *span, stop_);
    } catch (const FileError&) {
      return nullptr;
    }
  }

  void finish_parts() {
    store_.decode();
    std::vector<Slice> slices;
    for (const auto& [origin, decoded] : parts_) {
      if (const float* const floats = device_floats_of(origin)) {
        slices.push_back({place_of(origin.samples), static_cast<int>(values_in(origin.samples)), floats});
      } else if (const auto slice = has_bytes(origin) ? send_bytes(origin) : std::nullopt) {
        slices.push_back(*slice);
      } else if (decoded != nullptr && !decoded->has_failed) {
        slices.push_back(slice_of(origin, decoded->span, place_of(origin.samples)));
      } else {
        send_from_host(origin.samples);
      }
    }
    gather(slices, feeder_.slice_table_, feeder_.stream_);
    parts_.clear();
  }

  Feeder& feeder_;
  FlacStore& store_;
  const Signal& signal_;
  SampleRange samples_;
  float* device_;
  const std::stop_token& stop_;
  std::vector<Part> parts_;  ///< Those that are not in their place yet.
};

void Feeder::send_int16(const Signal& signal, SampleRange samples, std::int16_t* device, const std::stop_token& stop) {
  const auto read = [&](Range part, std::byte* buffer) {
    signal.read_int16(part, reinterpret_cast<std::int16_t*>(buffer));
  };
  conveyor_.send(samples, signal.values_per_sample() * std::int64_t{sizeof(std::int16_t)}, read, device, stop);
}

void Feeder::send_floats(const Signal& signal, SampleRange samples, float* device, const std::stop_token& stop) {
  Assembly(*this, signal, samples, device, stop).run();
}

}  // namespace hopscope::cuda
