#pragma once

#include <QColor>
#include <QFont>
#include <QRect>

#include "engine/audio/input.hpp"
#include "engine/labels/label.hpp"
#include "engine/render/picture.hpp"
#include "engine/settings/sweep.hpp"

namespace hopscope {

/// One analysis of one input. Its channels are stacked as lanes.
struct Pane {
  std::shared_ptr<const Input> input;
  Analysis analysis;
  std::vector<Channel> lanes;
  std::string caption;  ///< Set where panes must be told apart.
  std::shared_ptr<const LabelSet> labels;
  bool caption_has_settings = false;  ///< They then follow the caption, instead of standing in the header.
};

/// What a figure shows, as plain values. The screen and every export paint from one of these.
struct Scene {
  std::vector<Pane> panes;  ///< Row by row.
  int columns = 1;
  Viewport view;
  Appearance appearance;
  std::string title;
  std::string shared_settings;  ///< What a sweep's cells have in common.
  int active_pane = -1;         ///< Marked on screen as the one that the controls change.

  /// One pane, or one for each cell of a sweep. Throws UsageError.
  static Scene of(const std::shared_ptr<const Input>& input, const Settings& settings,
                  const std::vector<SweepAxis>& sweep = {}, const std::shared_ptr<const LabelSet>& labels = nullptr);
  std::string level_label() const;
  /// The chosen range, or the automatic one for these levels.
  DbRange db_range(const LevelHistogram& levels) const;
};

/// Figures are laid out and painted in device pixels, so that they are sharp at any pixel ratio or resolution.
struct Style {
  double scale = 1;  ///< Device pixels for each pixel at 96 dpi.
  QColor paper;
  QColor ink;
  QColor faint_ink;
  QColor accent;

  static Style of(Theme theme, double scale);
  int px(double at_96_dpi) const { return std::max(1, qRound(at_96_dpi * scale)); }
  QFont font(double size_at_96_dpi = 12, bool bold = false) const;
};

/// `bare` is the pictures alone; `screen` leaves room for a histogram in the colour bar.
enum class Framing { bare, figure, screen };

/// Where everything goes. Margins never depend on the view, so no pan or zoom changes a picture's size.
struct FigureLayout {
  struct Lane {
    QRect rect;
    int pane = 0;
    Channel channel;
  };
  std::vector<Lane> lanes;  ///< Pane by pane; empty where the size leaves no room for them.
  std::vector<QRect> panes;
  QRect header;
  QRect colour_bar;
  QRect histogram;

  static FigureLayout of(const Scene& scene, QSize size, const Style& style, Framing framing);
  /// One for each lane.
  std::vector<PictureRequest> requests(const Scene& scene) const;
};

/// Between a lane's device pixels and time and frequency.
struct LaneMap {
  QRectF rect;
  Viewport view;

  double x_of(double seconds) const { return rect.left() + view.fraction_of_time(seconds) * rect.width(); }
  double y_of(double hz) const { return rect.bottom() - view.fraction_of_frequency(hz) * rect.height(); }
  double time_at(double x) const { return view.time_at((x - rect.left()) / rect.width()); }
  double frequency_at(double y) const { return view.frequency_at((rect.bottom() - y) / rect.height()); }
  /// Cut to a little beyond the lane, which keeps coordinates small at any zoom.
  QRectF rect_of(const Box& box) const;
};

}  // namespace hopscope
