#include "engine/source/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "engine/base/errors.hpp"
#include "engine/platform/per_thread.hpp"
#include "engine/source/origin.hpp"

namespace hopscope {
namespace {

/// Reads interleaved blocks that fit the cache. Of each frame it keeps pick(first value) for a real sample, and that
/// and pick(second value) for a complex one.
template <class Sample, class Read, class Pick>
void deinterleave(Range range, const Recording& recording, Sample* out, Read read, Pick pick) {
  constexpr int block_values = 1 << 15;
  auto& block = of_this_thread([] { return std::vector<Sample>(block_values); });
  const int frame_values = recording.frame_values();
  const bool is_complex = recording.is_complex();
  const int block_frames = block_values / frame_values;
  for (auto at = range.begin; at < range.end; at += block_frames) {
    const auto part = range.within({at, at + block_frames});
    read(part, block.data());
    const Sample* frame = block.data();
    for (auto left = part.size(); left > 0; --left, frame += frame_values) {
      *out++ = pick(frame);
      if (is_complex) *out++ = pick(frame + 1);
    }
  }
}

}  // namespace

void require_real(const FrequencyAxis& axis, const Phrase& what) {
  if (axis.is_complex) throw UsageError({what, " has no meaning for IQ."});
}

SharedGaps Recording::gaps() const {
  const std::scoped_lock lock(gaps_mutex_);
  return gaps_;
}

void Recording::add_gaps(std::vector<Range> more) const {
  const std::scoped_lock lock(gaps_mutex_);
  more.insert(more.end(), gaps_->all().begin(), gaps_->all().end());
  auto merged = std::make_shared<const Gaps>(std::move(more));
  if (merged->all() != gaps_->all()) gaps_ = std::move(merged);
}

bool Recording::has_one_unit() const {
  return std::ranges::adjacent_find(titles_, std::not_equal_to(), &ChannelTitle::unit) == titles_.end();
}

std::string Recording::unit_of(Channel channel) const {
  if (channel.index() >= std::ssize(titles_)) return "";
  if (!channel.is_single() && !has_one_unit()) return several_units;
  const std::string& unit = titles_[channel.index()].unit;
  return unit.empty() ? unnamed_unit : unit;
}

Channel Recording::channel_named(std::string_view name) const {
  std::vector<std::string> names;
  std::vector<int> equal;
  std::vector<int> containing;
  for (const ChannelTitle& title : titles_) {
    names.push_back(title.name);
    const auto number = static_cast<int>(names.size());
    if (title.name == name || title.text() == name) return Channel::numbered(number);
    if (to_lower(title.name) == to_lower(name)) equal.push_back(number);
    if (to_lower(title.name).find(to_lower(name)) != std::string::npos) containing.push_back(number);
  }
  if (equal.size() == 1) return Channel::numbered(equal.front());
  if (containing.size() == 1 && !name.empty()) return Channel::numbered(containing.front());
  if (std::ranges::all_of(names, &std::string::empty))
    throw UsageError({Setting{"channel"}, fmt::format(" needs a number from 1, mix, side or all, not '{}'.", name)});
  throw UsageError(
      {Setting{"channel"}, fmt::format(" '{}' does not name one of these: {}.", name, numbered_list(names))});
}

void Recording::read_ahead(SampleRange samples, const std::stop_token& stop) const {
  std::vector<Origin> parts;
  list_parts(samples, parts);
  // Many short parts often lie side by side in one source.
  for (auto part = parts.begin(); part != parts.end();) {
    const Recording* const source = part->source.get();
    SampleRange joined = part->in_source();
    const auto joins = [&](const Origin& next) {
      return next.source.get() == source && next.first >= joined.begin && next.first <= joined.end;
    };
    while (++part != parts.end() && joins(*part)) joined.end = std::max(joined.end, part->in_source().end);
    if (source != nullptr) source->read_ahead(joined, stop);
  }
}

Signal Signal::of(std::shared_ptr<const Recording> recording, Channel channel) {
  const int channels = recording->channels();
  if (!channel.exists_among(channels)) {
    throw UsageError({Setting{"channel"}, fmt::format(" {} does not exist: the input has {} channel{}.",
                                                      to_string(channel), channels, channels == 1 ? "" : "s")});
  }
  if (!channel.is_single() && !recording->has_one_unit()) {
    throw UsageError({Setting{"channel"},
                      fmt::format(" {} has no meaning here: the channels have different units.", to_string(channel))});
  }
  const auto length = recording->length();
  return {std::move(recording), channels == 1 ? Channel{} : channel, length};
}

std::vector<Signal> Signal::of_each(const std::shared_ptr<const Recording>& recording,
                                    const std::vector<Channel>& channels) {
  std::vector<Signal> signals;
  signals.reserve(channels.size());
  for (const Channel channel : channels) signals.push_back(of(recording, channel));
  return signals;
}

SampleRange Signal::samples_between(double start_s, double end_s) const {
  const auto sample_at = [this](double seconds) {
    return std::llround(std::clamp(seconds, 0.0, duration_s()) * rate_hz());
  };
  return {sample_at(start_s), sample_at(end_s)};
}

Signal Signal::unscaled() const {
  const auto other = recording->unscaled();
  return other ? Signal{other, channel, length} : *this;
}

void Signal::read(Range range, float* out) const {
  if (is_complex()) throw UsageError("This needs real samples, and the input is IQ.");
  read_values(range, out);
}

void Signal::read_values(Range range, float* out) const {
  const std::ptrdiff_t step = values_per_sample();
  const auto inside = range.within({0, length});
  if (inside != range) std::fill_n(out, range.size() * step, 0.0F);
  if (inside.empty()) return;
  out += (inside.begin - range.begin) * step;
  const int channels = recording->channels();
  const auto read_all = [&](Range part, float* block) { recording->read(part, block); };
  if (channels == 1) {
    read_all(inside, out);
  } else if (channel == Channel::mix()) {
    deinterleave(inside, *recording, out, read_all, [channels, step](const float* frame) {
      float sum = 0;
      for (int index = 0; index < channels; ++index) sum += frame[index * step];
      return sum / static_cast<float>(channels);
    });
  } else if (channel == Channel::side()) {
    deinterleave(inside, *recording, out, read_all,
                 [step](const float* frame) { return (frame[0] - frame[step]) / 2; });
  } else {
    deinterleave(inside, *recording, out, read_all,
                 [index = channel.index() * step](const float* frame) { return frame[index]; });
  }
}

void Signal::read_int16(Range range, std::int16_t* out) const {
  const auto read_all = [&](Range part, std::int16_t* block) { recording->read_int16(part, block); };
  if (recording->channels() == 1) return read_all(range, out);
  deinterleave(range, *recording, out, read_all,
               [index = channel.index() * values_per_sample()](const std::int16_t* frame) { return frame[index]; });
}

}  // namespace hopscope
