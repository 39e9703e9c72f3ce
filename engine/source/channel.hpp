#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hopscope {

/// One of a recording's channels, or a signal made from them. The default is the first channel.
class Channel {
 public:
  enum class Kind : std::uint8_t {
    single,
    mix,   ///< The mean of all channels.
    side,  ///< Half the difference of the first two.
  };

  Channel() = default;
  /// Counted from 1, as users do. Throws UsageError outside 1 to limits::max_channels.
  static Channel numbered(std::int64_t number);
  static Channel mix() { return {Kind::mix, 0}; }
  static Channel side() { return {Kind::side, 0}; }

  Kind kind() const { return kind_; }
  bool is_single() const { return kind_ == Kind::single; }
  /// A single channel's place in a frame of samples, from 0. It is 0 for the other kinds.
  int index() const { return index_; }
  int number() const { return index_ + 1; }
  bool exists_among(int channel_count) const;

  bool operator==(const Channel&) const = default;

 private:
  Channel(Kind kind, std::uint8_t index) : kind_(kind), index_(index) {}

  Kind kind_ = Kind::single;
  std::uint8_t index_ = 0;
};

/// "2", "mix" or "side".
std::string to_string(Channel channel);

/// What a column of measured data calls itself. Either may be empty.
struct ChannelTitle {
  std::string name;
  std::string unit = {};

  /// "Force (N)".
  std::string text() const { return unit.empty() ? name : name + (name.empty() ? "(" : " (") + unit + ')'; }
  auto operator<=>(const ChannelTitle&) const = default;  // NOLINT(modernize-use-nullptr): it means an implied 0.
};

/// Which channels the user has asked for: one, all, or by default none in particular.
class ChannelChoice {
 public:
  ChannelChoice() = default;
  ChannelChoice(Channel channel) : one_(channel) {}
  static ChannelChoice all();
  /// "2", "mix", "side" or "all". Throws UsageError.
  static ChannelChoice parse(std::string_view text);

  /// Whether parse knows this kind of text. Any other is a channel's name.
  static bool is_number_or_word(std::string_view text);

  /// What parse takes; nothing for the default.
  std::optional<std::string> text() const;
  /// The channels that a picture stacks, top first. By default that is both of a stereo recording, or else the first.
  std::vector<Channel> stacked(int channel_count) const;
  /// The channels that a search covers, by default all.
  std::vector<Channel> searched(int channel_count) const { return (one_ ? *this : all()).stacked(channel_count); }

  /// The one channel to measure, by default the first. Throws UsageError where all of several were chosen.
  Channel one(int channel_count) const;

  bool operator==(const ChannelChoice&) const = default;

 private:
  std::optional<Channel> one_;
  bool all_ = false;
};

}  // namespace hopscope
