#pragma once

#include "engine/measure/spectrum.hpp"
#include "ui/figure/export.hpp"

namespace hopscope {

/// Level against frequency, as plain values. The panel and every export paint from one of these.
struct SpectrumPlot {
  enum class Role { first, second, held };
  struct Curve {
    std::string name;
    Spectrum spectrum;
    Role role = Role::first;
    bool is_faint = false;  ///< A maximum, beside its mean.
  };

  std::vector<Curve> curves;  ///< The first that is not faint gets its peaks named.
  Viewport view;              ///< Only its frequencies count.
  std::optional<DbRange> db;  ///< Automatic where unset.
  std::string unit;
  std::string title;  ///< Above the plot, with the caption. Where both are empty there is no header.
  std::string caption;

  /// A mean, and its maximum where there was more than one frame.
  void add(const Measurement& measurement, int steps_per_bin, const std::string& name, Role role);
  DbRange db_range() const;
  /// Where the curves go, in device pixels.
  QRect area(QSize size, const Style& style) const;

  /// With a pointer, it reads every curve there.
  void paint(QPainter& painter, QSize size, const Style& style, std::optional<double> pointer_hz = std::nullopt) const;
  /// As PNG, SVG or PDF. Throws UsageError where the page has no room, and FileError.
  void write(const Page& page, FigureFormat format, OutputFile& output) const;
};

/// "A, mean −20.1   B, mean −23.4", of the curves that reach this frequency.
QString levels_text(const SpectrumPlot& plot, double hz);

}  // namespace hopscope
