#include "ui/features/first_look/first_look_model.hpp"

#include "ui/model/view_changes.hpp"

namespace hopscope {

FirstLookModel::FirstLookModel(Workspace& workspace, const PictureModel& pictures, Activities& activities)
    : workspace_(workspace), pictures_(pictures), task_(activities, {}, Priority::interactive) {
  connect(&pictures, &PictureModel::pictures_changed, this, &FirstLookModel::follow);
  workspace.on_change(Aspect::input, this, [this] { follow(); });
}

void FirstLookModel::follow() {
  const ViewState& state = workspace_.state();
  const Side& side = state.side();
  const bool has_whole_pictures =
      pictures_.freshness() == PictureModel::Freshness::exact && side.expected_s == 0 && !pictures_.pictures().empty();
  if (side.open_choices == OpenChoices() || !has_whole_pictures) return;
  if (std::exchange(judged_serial_, pictures_.serial()) == pictures_.serial()) return;

  const bool is_plain =
      state.comparison == Comparison::off && state.sweep.empty() && !state.appearance.subtract_background;
  const auto work = [made = is_enabled_ && is_plain ? pictures_.pictures() : std::vector<Picture>(),
                     range = pictures_.db_range()](const JobControl&) {
    std::vector<Picture> on_host;
    std::ranges::transform(made, std::back_inserter(on_host), &Picture::on_host);
    return on_host.empty() ? FirstLook() : FirstLook::of(on_host, range);
  };
  task_.run(work, [this, recording = side.recording(), view = state.view](FirstLook look) {
    const ViewState& now = workspace_.state();
    if (now.side().recording() != recording) return;
    // A part of the recording says nothing about the rest, and a view that the user has chosen meanwhile stays.
    const bool shows_all = static_cast<const Box&>(view) == now.limits() && view == now.view;
    if (!now.side().open_choices.band || !shows_all) look.top_hz.reset();
    if (!now.side().open_choices.channel || now.selection || now.comparison != Comparison::off) look.channel.reset();
    apply(look);
  });
}

void FirstLookModel::apply(const FirstLook& look) {
  chosen_ = look;
  chosen_for_ = workspace_.state().side().recording();
  workspace_.change([&look](ViewState& state) {
    Side& side = state.side();
    side.open_choices = {};
    if (look.channel) {
      side.channel = *look.channel;
      side.is_channel_automatic = true;
    }
    if (!look.top_hz) return;
    state.view.high_hz = *look.top_hz;
    // The sharpest size was that of all frequencies. A timeline keeps the size that its summaries have.
    if (side.size_origin == SizeOrigin::automatic && !side.input->spec.timeline) side.size_origin = SizeOrigin::awaited;
  });
}

FirstLook FirstLookModel::in_force() const {
  const ViewState& state = workspace_.state();
  if (!state.has_input() || state.side().recording() != chosen_for_.lock()) return {};
  FirstLook look = chosen_;
  if (look.top_hz != state.view.high_hz || state.side().preset() != nullptr) look.top_hz.reset();
  if (!state.side().is_channel_automatic) look.channel.reset();
  return look;
}

void FirstLookModel::undo() {
  workspace_.change([look = in_force()](ViewState& state) {
    if (look.top_hz) state.view.high_hz = state.limits().high_hz;
    if (look.channel) set_channel(state, ChannelChoice::all());
  });
}

}  // namespace hopscope
