#include "engine/source/channel.hpp"

#include <fmt/core.h>

#include <limits>

#include "engine/base/limits.hpp"
#include "engine/base/text.hpp"

namespace hopscope {

Channel Channel::numbered(std::int64_t number) {
  static_assert(limits::max_channels - 1 <= std::numeric_limits<decltype(index_)>::max());
  if (number < 1 || number > limits::max_channels) {
    throw UsageError({Setting{"channel"}, fmt::format(" must be from 1 to {}, not {}.", limits::max_channels, number)});
  }
  return {Kind::single, static_cast<std::uint8_t>(number - 1)};
}

bool Channel::exists_among(int channel_count) const {
  return kind_ == Kind::side ? channel_count >= 2 : index_ < channel_count;
}

std::string to_string(Channel channel) {
  if (channel.is_single()) return std::to_string(channel.number());
  return channel.kind() == Channel::Kind::mix ? "mix" : "side";
}

ChannelChoice ChannelChoice::all() {
  ChannelChoice choice;
  choice.all_ = true;
  return choice;
}

ChannelChoice ChannelChoice::parse(std::string_view text) {
  if (text == "mix") return Channel::mix();
  if (text == "side") return Channel::side();
  if (text == "all") return all();
  if (!to_number(text)) {
    throw UsageError({Setting{"channel"}, fmt::format(" needs a number from 1, mix, side or all, not '{}'.", text)});
  }
  return Channel::numbered(parse_integer(text, Setting{"channel"}, 1, limits::max_channels));
}

bool ChannelChoice::is_number_or_word(std::string_view text) {
  return text == "mix" || text == "side" || text == "all" || to_number(text);
}

std::optional<std::string> ChannelChoice::text() const {
  if (all_) return "all";
  if (one_) return to_string(*one_);
  return std::nullopt;
}

std::vector<Channel> ChannelChoice::stacked(int channel_count) const {
  if (one_) return {*one_};
  if (!all_ && channel_count > 2) return {Channel()};

  std::vector<Channel> channels;
  channels.reserve(channel_count);
  for (int number = 1; number <= channel_count; ++number) channels.push_back(Channel::numbered(number));
  return channels;
}

Channel ChannelChoice::one(int channel_count) const {
  if (!all_) return one_.value_or(Channel());
  if (channel_count > 1) {
    throw UsageError({Setting{"channel"}, " all is for pictures; choose one channel, mix or side."});
  }
  return {};
}

}  // namespace hopscope
