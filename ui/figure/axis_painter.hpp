#pragma once

#include <functional>

#include "engine/dsp/ticks.hpp"
#include "ui/figure/ink.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope {

/// Asks `make` for more room than this until the axis has so many numbers.
Axis with_numbers(int count, const std::function<Axis(double room)>& make, double room);

/// Ticks, their numbers and colour bars, alike for every kind of figure.
class AxisPainter {
 public:
  /// Makes an axis for so much room, as those of ticks.hpp do.
  using Make = std::function<Axis(double room)>;
  /// The height of a line of text, in pixels at 96 dpi.
  static constexpr double text_line = 14;

  /// A compact figure has its titles closer.
  AxisPainter(Ink& ink, bool is_compact) : ink_(ink), style_(ink.style()), is_compact_(is_compact) {}

  // These have at least two numbers, and three where the rectangle is long enough.
  Axis across(const Make& make, const QRect& rect) const;
  Axis upward(const Make& make, const QRect& rect) const;

  enum class Labels { none, all, not_at_right_end };
  /// With its title, if it has labels.
  void below(const Axis& axis, const QRect& rect, Labels labels);
  /// Labels stay within `overhang` of the axis's ends, which keeps those of stacked rows apart.
  void beside(const std::vector<Tick>& ticks, const QRect& rect, Qt::Edge edge, bool labelled, int overhang);
  void colour_bar(const QRect& bar, const Palette& palette, DbRange range, const std::string& title);

 private:
  int tick_length(const Tick& tick, bool labelled) const;

  Ink& ink_;
  const Style& style_;
  bool is_compact_;
};

}  // namespace hopscope
