#pragma once

#include <QObject>

#include "ui/model/messages.hpp"
#include "ui/model/view_changes.hpp"

namespace hopscope {

/// The parts of a ViewState that can be told apart in a change.
enum class Aspect {
  recording = 1 << 0,    ///< A side has another recording, or none.
  input = 1 << 1,        ///< Likewise, or the same one has grown.
  analysis = 1 << 2,     ///< A side's analysis or channel.
  arrangement = 1 << 3,  ///< The active side, the comparison, the sweep or the rows.
  view = 1 << 4,
  appearance = 1 << 5,
  selection = 1 << 6,
  cursor = 1 << 7,
  refusal = 1 << 8,  ///< Nothing changed, so a control that asked for a change must go back.
};
Q_DECLARE_FLAGS(Aspects, Aspect)
Q_DECLARE_OPERATORS_FOR_FLAGS(Aspects)

/// All that a scene is made from.
constexpr Aspects scene_aspects =
    Aspect::input | Aspect::analysis | Aspect::arrangement | Aspect::view | Aspect::appearance;

/// The one owner of the ViewState, which is always valid. Everything that shows it follows `changed`.
class Workspace : public QObject {
  Q_OBJECT
 public:
  explicit Workspace(Messages& messages) : messages_(messages) {}

  const ViewState& state() const { return state_; }

  /// The only way in. Throws UsageError, and then changes nothing. A sweep that does not suit a new recording is ended
  /// with a warning instead, since the recording matters more. Emits `changed` before it returns, if anything did.
  void commit(ViewState next);

  /// Commits what edit(copy of the state, arguments...) leaves. A refusal returns false, and is a warning until the
  /// next change of settings.
  template <class Edit, class... Arguments>
  bool change(Edit&& edit, Arguments&&... arguments) {
    return attempt([&](ViewState& next) { edit(next, arguments...); });
  }

  /// Calls `slot` after each change of any of these aspects, for as long as `receiver` lives.
  void on_change(Aspects aspects, const QObject* receiver, const std::function<void()>& slot) const;

 Q_SIGNALS:
  void changed(hopscope::Aspects aspects);

 private:
  bool attempt(const std::function<void(ViewState&)>& edit);

  Messages& messages_;
  ViewState state_;
  QString refusal_;  ///< The last one, while it is on show.
};

}  // namespace hopscope
