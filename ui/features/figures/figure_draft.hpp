#pragma once

#include "ui/figure/figure_command.hpp"
#include "ui/model/preference_store.hpp"

namespace hopscope {

enum class LengthUnit { px, cm, in };
template <>
struct EnumNames<LengthUnit> {
  static constexpr std::array names{"px", "cm", "in"};
};

/// The figure that is being put together, or was exported last. Its page lasts from run to run, and so do its words,
/// for the recording that they were written about.
class FigureDraft {
 public:
  struct Figure {
    FigureCommand command;
    LengthUnit unit = LengthUnit::px;  ///< That its size is shown in.
  };

  explicit FigureDraft(PreferenceStore& preferences) : preferences_(preferences) {}

  /// With these panels, after any that have been collected. A finished figure of collected panels comes back while
  /// they are among its own.
  Figure with(const std::vector<PanelCommand>& on_show) const;

  /// The next view will be added to these panels.
  void collect(const Figure& figure);
  void finish(const Figure& figure);
  void drop_panels();

 private:
  void store(const Figure& figure);

  PreferenceStore& preferences_;
  std::vector<PanelCommand> collected_;
  bool is_finished_ = false;
};

}  // namespace hopscope
