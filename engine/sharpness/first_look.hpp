#pragma once

#include <optional>
#include <span>

#include "engine/picture/picture.hpp"

namespace hopscope {

/// What a recording's first pictures spend room on for nothing. They pool every frame, so no sound is overlooked.
struct FirstLook {
  /// A round frequency above which they are black. Nothing unless that is a good part of their height.
  std::optional<double> top_hz;
  /// The only channel worth showing, of two.
  std::optional<Channel> channel;
  bool is_other_channel_silent = false;  ///< As opposed to alike.

  /// From one picture for each channel, all of one view and in host memory, as they look in this range of colours.
  static FirstLook of(std::span<const Picture> pictures, DbRange range);
};

}  // namespace hopscope
