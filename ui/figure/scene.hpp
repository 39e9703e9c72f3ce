#pragma once

#include "engine/audio/input.hpp"
#include "engine/dsp/ticks.hpp"
#include "engine/labels/label_list.hpp"
#include "engine/picture/picture.hpp"
#include "engine/settings/sweep.hpp"
#include "engine/waveform/tracer.hpp"
#include "ui/figure/palette.hpp"

namespace hopscope {

struct RowView;

/// A strip of a pane, with the pane's time axis and a vertical axis of its own.
struct Row {
  enum class Kind { picture, waveform, plot, tier };
  /// `room` is the least distance between two ticks, as a fraction of the row's height.
  using AxisMaker = Axis (*)(const RowView& view, double room);

  Kind kind = Kind::picture;
  Channel channel;
  int tier = 0;  ///< In Pane::tiers.

  AxisMaker axis = nullptr;  ///< For a plot, which the feature that has added the row draws.
  bool is_picture() const { return kind == Kind::picture; }
  bool operator==(const Row&) const = default;
};

/// What a pane's levels are reduced by.
struct PaneMinus {
  std::shared_ptr<const Input> input;
  Analysis analysis;
  ChannelChoice channel;

  /// Another input under the same analysis, whose lengths keep their duration at its rate.
  static PaneMinus matching(const std::shared_ptr<const Input>& input, const Analysis& analysis,
                            double analysis_rate_hz);
  /// For the picture of this channel: the same one, where the choice leaves that open and the input has it.
  Subtrahend for_channel(Channel own) const;
};

struct WaveformLook {
  static constexpr double min_share = 0.05;
  static constexpr double max_share = 0.6;

  std::optional<double> share;  ///< Of the figure's height. Left open, it is a low strip.
  bool band_only = false;       ///< Leaves out the frequencies that are not in view.

  IqTrace of_iq = IqTrace::amplitude;
  std::optional<Band> band = std::nullopt;  ///< The only frequencies to keep. For IQ, those in view unless it is set.

  bool operator==(const WaveformLook&) const = default;
};

/// What a pane shows where it does not share that with its neighbour.
struct OwnRanges {
  Viewport view;
  std::optional<DbRange> db;  ///< Automatic where unset.

  bool operator==(const OwnRanges&) const = default;
};

/// One analysis of one input, as a stack of rows.
struct Pane {
  std::shared_ptr<const Input> input;
  Analysis analysis;
  std::vector<Row> rows;    ///< Top first. At least one is a picture.
  char letter = 0;          ///< Of a side or a figure's panel. It stands before any caption.
  std::string caption;      ///< Set where panes must be told apart.
  std::string own_caption;  ///< The user's, in place of that caption and its settings.
  std::string row_heading;
  bool caption_has_settings = false;              ///< They then follow the caption, instead of standing in the header.
  LabelSnapshot labels;                           ///< May be null.
  std::optional<PaneMinus> minus = std::nullopt;  ///< In all of a scene's panes, or in none.
  std::optional<OwnRanges> own = std::nullopt;    ///< Likewise. Such panes stand in one row or one column.
  std::vector<Tier> tiers = {};  ///< Those of the labels that have a row. Labels on any others lie on the picture.

  /// In place of `minus`, where the pane keeps its levels and its hue compares it with the other input.
  std::optional<PaneMinus> against = std::nullopt;

  int picture_count() const;
  /// A difference is calibrated only where both its inputs are.
  LevelScale level_scale() const;
  /// For the picture of this channel.
  std::optional<Subtrahend> subtrahend(Channel channel) const;
  FrequencyAxis frequencies() const { return input->recording->frequencies(); }
};

/// What a figure shows, as plain values. The screen and every export paint from one of these.
struct Scene {
  std::vector<Pane> panes;  ///< A grid, line by line.
  int columns = 1;
  Viewport view;
  Appearance appearance;
  std::string title;
  std::string shared_settings;         ///< What a sweep's cells have in common.
  std::optional<std::string> caption;  ///< In place of the settings in the header.
  WaveformLook waveform;
  bool has_colour_bar = true;
  /// Panes with their own ranges then share the axes and the colour bar that they have in common. On the screen they
  /// do not, since no zoom may move a picture.
  bool joins_panes = false;
  bool keeps_bars_apart = false;  ///< Even where panes are joined.
  int active_pane = -1;           ///< Marked on screen as the one that the controls change.

  /// One pane, or one for each cell of a sweep, with a picture for each channel. Throws UsageError.
  static Scene of(const std::shared_ptr<const Input>& input, const Settings& settings,
                  const std::vector<SweepAxis>& sweep = {}, const LabelSnapshot& labels = nullptr);
  /// Puts each channel's waveform on top of each column of panes. Of many channels, the first one's.
  void add_waveforms(const WaveformLook& look);

  /// Gives a pane its `minus` or, where the scene has a hue, its `against`. Throws UsageError.
  void compare(Pane& pane, const PaneMinus& other) const;
  /// What follows the title then: " − a.wav".
  std::string comparison_words(const Input& other) const;

  bool has_own_ranges() const { return !panes.empty() && panes.front().own; }
  const Viewport& view_of(const Pane& pane) const { return pane.own ? pane.own->view : view; }
  bool shows_difference() const { return !panes.empty() && panes.front().minus; }
  Hue hue() const { return appearance.hue; }
  /// Whether the pane is in false colour, which it is not up close.
  bool shows_indices(const Pane& pane) const;
  bool has_own_bars() const;
  bool has_own_bands() const;
  bool has_own_times() const;
  /// Whether one vertical axis cannot serve the panes beside it, for their bands or their rows.
  bool needs_own_axes() const;
  const Palette& palette() const;
  /// The colour of silence, or of no difference.
  QRgb ground() const;
  /// For label boxes: a colour that the palette lacks, and none at all in a grey figure.
  QColor label_colour() const;
  /// For that pane's colour bar, which may serve all.
  std::string level_label(const Pane& pane) const;
  /// For each pane, the chosen range or one that suits its pictures: all of them, unless ranges are the panes' own.
  /// A difference's is centred on 0 dB.
  std::vector<DbRange> db_ranges(std::span<const Picture> pictures) const;
};

}  // namespace hopscope
