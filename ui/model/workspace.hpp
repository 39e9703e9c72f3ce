#pragma once

#include <QElapsedTimer>
#include <QObject>

#include "engine/audio/input.hpp"
#include "engine/labels/label.hpp"
#include "engine/settings/presets.hpp"
#include "engine/settings/sweep.hpp"

namespace hopscope {

/// One half of a comparison, or all there is.
struct Side {
  std::shared_ptr<const Input> input;
  Analysis analysis;
  std::optional<Channel> channel;
  bool keeps_overlap = false;  ///< A new size then scales the hop.
  double expected_s = 0;       ///< While the input is still arriving: how long it may turn out to be.
};

struct Selection {
  Box box;
  Channel channel;
  bool operator==(const Selection&) const = default;
};

/// A place on a picture, with what is shown there.
struct Spot {
  Signal signal;
  Analysis analysis;
  double seconds = 0;
  double hz = 0;
  double reach_low_hz = 0;  ///< A peak between these two is near enough to snap to.
  double reach_high_hz = 0;
};

/// The one owner of what the window shows. Panels and gestures change it here, and all follow its signals.
class Workspace : public QObject {
  Q_OBJECT
 public:
  enum class Comparison { off, beside, flipped };
  /// Small steps in quick succession make one entry in the view history; a jump makes its own.
  enum class Move { step, jump, unrecorded };

  bool has_input() const { return side().input != nullptr; }
  /// The side that the controls change.
  const Side& side() const { return sides_.at(active_); }
  const Side& side(int index) const { return sides_.at(index); }
  int active_side() const { return active_; }
  Settings settings(int side) const { return {sides_.at(side).analysis, view_, appearance_, sides_.at(side).channel}; }
  Settings settings() const { return settings(active_); }
  double rate_hz() const { return has_input() ? side().input->recording->rate_hz() : 48000; }
  /// All that can be viewed.
  Box limits() const;

  /// Puts a new input on the active side. Without a choice, the analysis and appearance stay as they are.
  void show(const Input& input, const std::optional<SettingsChoice>& choice, double expected_s = 0);
  /// The same recording, grown or finished.
  void update(const Input& input, double expected_s = 0) { substitute(input.recording, input, expected_s); }
  /// On each side that shows `recording`, puts `input` in its place.
  void substitute(const std::shared_ptr<const Recording>& recording, const Input& input, double expected_s = 0);
  /// Another recording in the same view, as when a generator's values change.
  void replace(const Input& input);
  void close();

  /// These refuse settings that are not valid, with a notice.
  void set_analysis(const Analysis& analysis);
  void set_size(int size);
  void set_hop(std::int64_t hop, bool keeps_overlap);
  void apply(const Preset& preset);
  void set_channel(Channel channel);

  const Appearance& appearance() const { return appearance_; }
  void edit_appearance(const std::function<void(Appearance&)>& change);

  const Viewport& view() const { return view_; }
  void set_view(const Viewport& view, Move move = Move::step);
  void set_scale(Scale scale);
  void fit();
  void go_back();
  /// Brings a stretch of time into view, zooming out only if it must.
  void reveal(const Box& box);

  Comparison comparison() const { return comparison_; }
  /// Pins the current side as A with B beside it; or ends the comparison, keeping the active side.
  void toggle_comparison();
  /// Shows one side in place of the other.
  void flip();
  void activate(int side);
  const std::vector<SweepAxis>& sweep() const { return sweep_; }
  void set_sweep(std::vector<SweepAxis> axes);

  const std::optional<Selection>& selection() const { return selection_; }
  void select(const std::optional<Selection>& selection);
  /// The selection's channel, or the first lane's.
  Signal signal() const;
  /// Where playing starts, and where a point label goes.
  double cursor_s() const { return cursor_s_; }
  const std::optional<double>& cursor_hz() const { return cursor_hz_; }
  void set_cursor(double seconds, std::optional<double> hz = std::nullopt);

 Q_SIGNALS:
  /// Side A has another recording, or none.
  void input_replaced();
  /// Anything that a picture or its frame depends on.
  void changed();
  /// The user moved the view in time.
  void navigated();
  void selection_changed();
  void cursor_moved();
  /// A warning or an error, for the banner.
  void notice(const QString& sentence);
  /// News that needs no answer, for the status bar.
  void remark(const QString& sentence);

 private:
  Side& active() { return sides_.at(active_); }
  void attempt(const std::function<void()>& change);
  /// Runs a change of the inputs. A view of everything stays one, and any other stays inside the limits.
  void keeping_view(const std::function<void()>& change);

  std::array<Side, 2> sides_;
  int active_ = 0;
  Comparison comparison_ = Comparison::off;
  std::vector<SweepAxis> sweep_;
  Viewport view_{{0, 1, 0, 24000}};
  Appearance appearance_;
  std::vector<Box> history_;
  QElapsedTimer since_step_;
  std::optional<Selection> selection_;
  double cursor_s_ = 0;
  std::optional<double> cursor_hz_;
};

}  // namespace hopscope
