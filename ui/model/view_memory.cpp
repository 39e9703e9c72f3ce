#include "ui/model/view_memory.hpp"

#include "engine/audio/radio/sigmf_files.hpp"

namespace hopscope {
namespace {

constexpr std::size_t most_views = 200;

/// Empty for what is not remembered: all but a file, and a folder's first timeline.
std::string path_of(const InputSpec& spec) {
  const auto& timeline = spec.timeline;
  const bool is_folder = timeline && timeline->paths.size() == 1 && (timeline->pick.empty() || timeline->pick == "1");
  return spec.is_file() || is_folder ? radio::sigmf_data_path(spec.arguments().front()).string() : "";
}

bool has_closed_gaps(const SettingWords& words) { return words.contains("gaps") && words.at("gaps") == "close"; }

}  // namespace

ViewMemory::ViewMemory(const Workspace& workspace, PreferenceStore& preferences)
    : workspace_(workspace), preferences_(preferences) {
  workspace.on_change(scene_aspects, this, [this] { follow(); });
}

std::optional<SettingWords> ViewMemory::recall(const InputSpec& spec) const {
  const std::string path = path_of(spec);
  const auto& views = preferences_.get().views;
  const auto found = std::ranges::find(views, path, &Preferences::View::path);
  if (found == views.end() || (latest_ && latest_->path == path)) return std::nullopt;
  SettingWords words = found->words;
  if (spec.timeline && spec.timeline->closes_gaps != has_closed_gaps(words)) words.erase("time");
  return words;
}

std::optional<bool> ViewMemory::closed_gaps(const InputSpec& spec) const {
  const std::string path = path_of(spec);
  if (latest_ && latest_->path == path) return has_closed_gaps(latest_->words);
  const auto& views = preferences_.get().views;
  const auto found = std::ranges::find(views, path, &Preferences::View::path);
  // A stored time counts through the gaps, unless it says otherwise.
  if (found == views.end() || (!found->words.contains("gaps") && !found->words.contains("time"))) return std::nullopt;
  return has_closed_gaps(found->words);
}

void ViewMemory::follow() {
  const ViewState& state = workspace_.state();
  if (state.comparison != Comparison::off) return;
  const Side& side = state.side();
  const std::string path = side.input ? path_of(side.input->spec) : "";
  if (latest_ && latest_->path != path) store();

  const bool is_settled = side.expected_s == 0 && side.size_origin != SizeOrigin::awaited && !side.open_choices.band;
  if (path.empty() || !is_settled) return;
  latest_ = {.path = path, .words = to_words(state.settings(), state.frequencies(), side.recording()->duration_s())};
  if (side.is_channel_automatic) latest_->words.erase("channel");
  if (const auto& timeline = side.input->spec.timeline)
    latest_->words["gaps"] = timeline->closes_gaps ? "close" : "keep";
}

void ViewMemory::store() {
  if (!latest_) return;
  preferences_.update([view = *latest_](Preferences& stored) {
    std::erase_if(stored.views, [&](const Preferences::View& other) { return other.path == view.path; });
    stored.views.insert(stored.views.begin(), view);
    stored.views.resize(std::min(stored.views.size(), most_views));
  });
  latest_.reset();
}

}  // namespace hopscope
