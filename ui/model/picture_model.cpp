#include "ui/model/picture_model.hpp"

#include "engine/timeline/places.hpp"
#include "ui/figure/name_colours.hpp"

namespace hopscope {
namespace {

/// A's and B's.
using SideLabels = std::array<LabelSnapshot, 2>;

Scene side_scene(const ViewState& state, int index, const SideLabels& labels) {
  return Scene::of(state.sides.at(index).input, state.settings(index), state.sweep, labels.at(index));
}

Scene comparison_scene(const ViewState& state, const SideLabels& labels) {
  const bool is_beside = state.comparison == Comparison::beside;
  const bool has_two_recordings = state.sides[0].recording() != state.sides[1].recording();

  Scene scene = side_scene(state, state.active, labels);
  scene.panes.clear();
  for (const int index : {0, 1}) {
    if (!is_beside && index != state.active) continue;
    Pane pane = side_scene(state, index, labels).panes.front();
    pane.letter = static_cast<char>('A' + index);
    pane.caption = has_two_recordings ? title_of(*pane.input) + "   " : "";
    pane.caption_has_settings = true;
    if (state.other_ranges)
      pane.own = index == state.active ? OwnRanges{state.view, state.appearance.db} : *state.other_ranges;
    scene.panes.push_back(pane);
  }
  if (has_two_recordings) scene.title = "Comparison";
  scene.columns = static_cast<int>(scene.panes.size());
  scene.active_pane = is_beside ? state.active : 0;
  return scene;
}

/// Two recordings are analysed alike, with the active side's settings. For one recording, the settings are the
/// difference.
Scene difference_scene(const ViewState& state, const SideLabels& labels) {
  const auto& [a, b] = state.sides;
  Scene scene = side_scene(state, 1, labels);
  Pane& pane = scene.panes.front();
  PaneMinus other{a.input, a.analysis};
  const bool is_one_recording = a.recording() == b.recording();
  if (state.aligned) {
    pane.analysis = state.side().analysis;
    other = {state.aligned->input, pane.analysis};
    scene.title += (is_one_recording ? ", B − A" : scene.comparison_words(*a.input)) + ", aligned";
  } else if (is_one_recording) {
    pane.caption = "B − A   ";
    pane.caption_has_settings = true;
  } else {
    pane.analysis = PaneMinus::matching(b.input, state.side().analysis, state.rate_hz()).analysis;
    other = PaneMinus::matching(a.input, state.side().analysis, state.rate_hz());
    scene.title += scene.comparison_words(*a.input);
  }
  other.channel = a.channel;
  scene.compare(pane, other);
  if (pane.tiers.empty()) pane.labels = labels.at(state.active);
  return scene;
}

Scene pictures_scene(const ViewState& state, const SideLabels& labels) {
  if (state.comparison == Comparison::off) return side_scene(state, 0, labels);
  return state.comparison == Comparison::difference ? difference_scene(state, labels) : comparison_scene(state, labels);
}

/// Whether a picture can stand in for another until that is ready.
bool shows_same(const PictureRequest& a, const PictureRequest& b) {
  if (a.minus.has_value() != b.minus.has_value()) return false;
  return a.signal.same_source(b.signal) && (!a.minus || a.minus->signal.same_source(b.minus->signal));
}

Scene scene_of(const ViewState& state, const SideLabels& labels) {
  if (!state.has_input()) return {};
  Scene scene = pictures_scene(state, labels);
  if (state.shows_waveform) scene.add_waveforms(state.waveform);
  return scene;
}

}  // namespace

PictureModel::PictureModel(Workspace& workspace, const LabelStore& labels, Activities& activities, Messages& messages,
                           Engine& engine)
    : workspace_(workspace),
      labels_(labels),
      messages_(messages),
      engine_(engine),
      renderer_(std::make_shared<LiveRenderer>(engine)),
      task_(activities, tr("Analysing"), Priority::interactive) {
  workspace.on_change(scene_aspects, this, [this] { refresh(); });
  connect(&labels, &LabelStore::changed, this, &PictureModel::refresh);
}

void PictureModel::set_canvas(QSize size, double pixel_ratio) {
  canvas_size_ = size;
  pixel_ratio_ = pixel_ratio;
  style_ = Style::of(theme_, pixel_ratio * text_zoom_);
  refresh();
  Q_EMIT restyled();
}

void PictureModel::set_theme(Theme theme) {
  theme_ = theme;
  set_canvas(canvas_size_, pixel_ratio_);
}

void PictureModel::set_text_zoom(double zoom) {
  text_zoom_ = zoom;
  set_canvas(canvas_size_, pixel_ratio_);
}

void PictureModel::require_host_memory(const QString& reason) {
  const bool is_new = !needs_host_memory();
  host_memory_reason_ = reason;
  if (is_new) redo();
}

bool PictureModel::uses_summaries(const Input& input) const {
  const bool wants_indices = workspace_.state().appearance.hue == Hue::indices;
  return input.summaries && (input.spec.timeline || wants_indices || !engine_.best()->is_gpu());
}

void PictureModel::redo() {
  const std::uint64_t before = serial_;
  refresh();
  if (serial_ != before) return;
  request_pictures();
  Q_EMIT laid_out();
}

void PictureModel::refresh() {
  const Scene before =
      std::exchange(scene_, scene_of(workspace_.state(), {labels_.labels_of(0), labels_.labels_of(1)}));
  // While `before` holds the labels from before an edit, their colours can be carried over.
  for (const Pane& pane : scene_.panes) {
    if (pane.labels) NameColours::shared(pane.labels, scene_.label_colour());
  }
  layout_ = FigureLayout::of(scene_, canvas_size_, style_, Framing::screen);
  auto requests = layout_.picture_requests(scene_);
  for (PictureRequest& request : requests) {
    for (const Side& side : workspace_.state().sides) {
      if (side.recording() == request.signal.recording && uses_summaries(*side.input))
        request.summaries = side.input->summaries;
    }
  }
  first_shown_ = 0;
  if (workspace_.state().comparison == Comparison::flipped && !requests.empty()) {
    // The hidden side is drawn too, so that both share one range and a flip takes no time. A's come first.
    ViewState other = workspace_.state();
    flip_sides(other);
    const Scene hidden = scene_of(other, {});
    const auto more = FigureLayout::of(hidden, canvas_size_, style_, Framing::screen).picture_requests(hidden);
    if (other.active == 0) first_shown_ = more.size();
    requests.insert(other.active == 0 ? requests.begin() : requests.end(), more.begin(), more.end());
  }
  if (requests != requests_) {
    requests_ = std::move(requests);
    drop_foreign_pictures();
    request_pictures();
  }
  Q_EMIT laid_out();
}

void PictureModel::request_pictures() {
  const std::uint64_t serial = ++serial_;
  freshness_ = Freshness::awaited;
  const auto delivery = needs_host_memory() ? LiveRenderer::Delivery::on_host : LiveRenderer::Delivery::where_made;

  const auto work = [this, serial, delivery, renderer = renderer_, requests = requests_](const JobControl& job) {
    return renderer->render(requests, delivery, job.stop, job.progress, [&](const std::vector<Picture>& previews) {
      job.post([this, serial, previews] { receive(serial, previews, Freshness::preview); });
    });
  };
  const auto done = [this, serial](std::vector<Picture> pictures) {
    receive(serial, std::move(pictures), Freshness::exact);
  };
  task_.run(work, done, [this, serial](const std::exception_ptr& error) {
    if (serial != serial_) return;
    freshness_ = is_cancellation(error) ? Freshness::cancelled : Freshness::failed;
    Q_EMIT pictures_changed();
    if (freshness_ != Freshness::failed) return;
    failure_ = sentence_for(error);
    messages_.warn(failure_);
    Q_EMIT failed(error);
  });
}

void PictureModel::receive(std::uint64_t serial, std::vector<Picture> pictures, Freshness freshness) {
  // Pictures for an earlier request are still nearer to the truth than those before them.
  pictures_ = std::move(pictures);
  frames_transformed_ += times().frames;
  drop_foreign_pictures();
  if (serial == serial_) freshness_ = freshness;
  if (freshness_ == Freshness::exact) messages_.retract(std::exchange(failure_, {}));
  Q_EMIT pictures_changed();
}

void PictureModel::drop_foreign_pictures() {
  std::erase_if(pictures_, [&](const Picture& picture) {
    const auto wants_it = [&](const PictureRequest& request) { return shows_same(request, picture.request); };
    return std::ranges::none_of(requests_, wants_it);
  });
}

const Picture* PictureModel::picture_for(std::size_t picture_row) const {
  // Its own place comes first, since the cells of a sweep all show one signal.
  for (std::size_t offset = 0; offset < pictures_.size(); ++offset) {
    const Picture& picture = pictures_[(first_shown_ + picture_row + offset) % pictures_.size()];
    if (shows_same(picture.request, requests_.at(first_shown_ + picture_row))) return &picture;
  }
  return nullptr;
}

QSize PictureModel::picture_size() const {
  return requests_.empty() ? QSize() : QSize(requests_[first_shown_].width, requests_[first_shown_].height);
}

std::int64_t PictureModel::shown_hop(int side_index) const {
  const ViewState& state = workspace_.state();
  const Side& side = state.sides.at(side_index);
  if (side.analysis.hop != Analysis::auto_hop || requests_.empty() || !side.input) return side.analysis.nominal_hop();
  const Viewport& view = state.other_ranges && side_index != state.active ? state.other_ranges->view : state.view;
  return side.analysis.hop_for(view.duration_s() * side.recording()->rate_hz() / picture_size().width());
}

DbRange PictureModel::db_range_of(int side_index) const {
  return scene_.has_own_ranges() ? scene_.db_ranges(pictures_).at(side_index) : db_range();
}

DbRange PictureModel::db_range() const {
  if (scene_.panes.empty()) return workspace_.state().appearance.db.value_or(DbRange());
  return scene_.db_ranges(pictures_).at(std::max(0, scene_.active_pane));
}

Scene PictureModel::scene_to_export() const {
  Scene scene = scene_;
  if (freshness_ != Freshness::exact) return scene;
  scene.appearance.db = db_range();
  for (int index = 0; scene.has_own_ranges() && index < std::ssize(scene.panes); ++index)
    scene.panes[index].own->db = db_range_of(index);
  return scene;
}

LevelHistogram PictureModel::levels() const {
  LevelHistogram total;
  for (std::size_t index = 0; index < pictures_.size(); ++index) {
    const bool counts = !scene_.has_own_ranges() ||
                        (std::cmp_less(index, scene_.panes.front().picture_count()) == (scene_.active_pane == 0));
    if (counts) total += pictures_[index].histogram;
  }
  return total;
}

StageTimes PictureModel::times() const {
  StageTimes total;
  for (const Picture& picture : pictures_) total += picture.times;
  return total;
}

QString PictureModel::path() const {
  if (pictures_.empty() || !pictures_.front().backend->is_gpu()) return "cpu";
  return pictures_.front().levels->host_data() == nullptr ? "cuda-interop" : "cuda-upload";
}

QString PictureModel::path_reason() const {
  if (path() == "cuda-interop") return tr("CUDA writes the picture straight into the OpenGL texture.");
  if (path() == "cuda-upload")
    return tr("CUDA analyses, but the picture passes through host memory: %1.").arg(host_memory_reason_);
  if (engine_.gpu_state() == Engine::GpuState::ready)
    return tr("The CPU made this picture: the GPU had too little free memory.");
  return tr("The CPU analyses: %1.").arg(QString::fromStdString(engine_.gpu_problem()));
}

}  // namespace hopscope
