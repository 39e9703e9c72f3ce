#include "ui/figure/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/limits.hpp"
#include "engine/dsp/contrast.hpp"
#include "engine/labels/tiers.hpp"
#include "engine/picture/false_colour.hpp"
#include "engine/picture/hues.hpp"
#include "engine/timeline/places.hpp"
#include "ui/figure/additions.hpp"

namespace hopscope {
namespace {

/// Whether panes that have their own ranges cannot share this.
template <class KeyOf>
bool is_own(const Scene& scene, KeyOf key_of) {
  const auto differs = [&](const Pane& pane) { return key_of(pane) != key_of(scene.panes.front()); };
  return scene.has_own_ranges() && (!scene.joins_panes || std::ranges::any_of(scene.panes, differs));
}

DbRange range_for(const Scene& scene, const std::optional<DbRange>& chosen, std::span<const Picture> pictures) {
  const Appearance& appearance = scene.appearance;
  std::optional<DbRange> covering;
  for (const Picture& picture : pictures) {
    if (!picture.contrast) continue;
    const DbRange before = covering.value_or(*picture.contrast);
    covering = {std::min(before.low, picture.contrast->low), std::max(before.high, picture.contrast->high)};
  }

  if (scene.shows_difference()) {
    const DbRange range = chosen.value_or(covering.value_or(difference_contrast({})));
    const double end_db = std::max(-range.low, range.high);
    return {-end_db, end_db};
  }
  if (chosen) return *chosen;

  const DbRange range = covering.value_or(DbRange());
  if (appearance.subtract_background) {
    constexpr double least_top_db = 15;
    constexpr double most_top_db = 60;
    return {0, std::clamp(range.high, least_top_db, most_top_db)};
  }
  if (appearance.auto_span_db) return {range.high - *appearance.auto_span_db, range.high};
  return covering ? DbRange{std::max(range.low, range.high - widest_contrast_db), range.high} : range;
}

}  // namespace

PaneMinus PaneMinus::matching(const std::shared_ptr<const Input>& input, const Analysis& analysis,
                              double analysis_rate_hz) {
  const double size = analysis.size * (input->recording->rate_hz() / analysis_rate_hz);
  return {.input = input,
          .analysis = analysis.resized(static_cast<int>(std::lround(std::min<double>(size, limits::max_size))))};
}

Subtrahend PaneMinus::for_channel(Channel own) const {
  const int count = input->recording->channels();
  const std::vector<Channel> chosen = channel.stacked(count);
  const bool is_open = channel == ChannelChoice() || chosen.size() > 1;
  const bool exists = own.is_single() ? own.index() < count : count > 1;
  return {Signal::of(input->recording, is_open && exists ? own : chosen.front()), analysis,
          input->spec.timeline ? input->summaries : nullptr};
}

int Pane::picture_count() const { return static_cast<int>(std::ranges::count_if(rows, &Row::is_picture)); }

LevelScale Pane::level_scale() const {
  std::string unit = input->recording->unit_of(rows.empty() ? Channel() : rows.front().channel);
  const auto has_other_unit = [&](const Row& row) {
    return row.is_picture() && input->recording->unit_of(row.channel) != unit;
  };
  if (std::ranges::any_of(rows, has_other_unit)) unit = several_units;
  return {analysis.unit, !minus || minus->input->spec.calibration ? input->spec.calibration : nullptr, unit};
}

std::optional<Subtrahend> Pane::subtrahend(Channel channel) const {
  if (!minus) return std::nullopt;
  Subtrahend other = minus->for_channel(channel);
  if (input->spec.calibration) other.calibration = minus->input->spec.calibration;
  return other;
}

Scene Scene::of(const std::shared_ptr<const Input>& input, const Settings& settings,
                const std::vector<SweepAxis>& sweep, const LabelSnapshot& labels) {
  const std::vector<Channel> channels = settings.channel.stacked(input->recording->channels());
  std::vector<Row> rows;
  rows.reserve(channels.size());
  for (const Channel channel : channels) rows.push_back({.channel = channel});
  for (const FigureAddition& addition : figure_additions())
    std::ranges::copy(addition.rows(settings, channels), std::back_inserter(rows));
  constexpr std::size_t most_tier_rows = 10;
  std::vector<Tier> tiers = labels && sweep.empty() ? tiers_of(*labels) : std::vector<Tier>();
  tiers.resize(std::min(tiers.size(), most_tier_rows));
  for (int tier = 0; tier < std::ssize(tiers); ++tier) rows.push_back({Row::Kind::tier, rows.front().channel, tier});

  const Sweep grid = Sweep::of(sweep, settings.analysis, input->recording->rate_hz());
  Scene scene{.columns = grid.columns,
              .view = settings.view,
              .appearance = settings.appearance,
              .title = title_of(*input),
              .shared_settings = grid.shared};
  for (const auto& cell : grid.cells) {
    scene.panes.push_back({.input = input,
                           .analysis = cell.analysis,
                           .rows = rows,
                           .caption = cell.caption,
                           .row_heading = cell.row_heading,
                           .labels = labels,
                           .tiers = tiers});
  }
  return scene;
}

void Scene::add_waveforms(const WaveformLook& look) {
  waveform = look;
  for (int column = 0; column < columns; ++column) {
    std::vector<Row>& rows = panes.at(column).rows;
    constexpr int most_waveforms = 4;
    const int pictures = panes[column].picture_count();
    std::vector<Row> waveforms(rows.begin(), rows.begin() + (pictures <= most_waveforms ? pictures : 1));
    for (Row& row : waveforms) row.kind = Row::Kind::waveform;
    rows.insert(rows.begin(), waveforms.begin(), waveforms.end());
  }
}

void Scene::compare(Pane& pane, const PaneMinus& other) const {
  check_hue(hue(), *pane.input->recording, pane.analysis, other.input->recording.get());
  (hue() == Hue::level ? pane.minus : pane.against) = other;
}

std::string Scene::comparison_words(const Input& other) const {
  return hue() == Hue::level ? " − " + title_of(other) : fmt::format(" (B) against {} (A)", title_of(other));
}

bool Scene::has_own_bars() const {
  return keeps_bars_apart || is_own(*this, [](const Pane& pane) { return pane.level_scale().label(); });
}

bool Scene::has_own_bands() const {
  return is_own(*this, [this](const Pane& pane) {
    const Viewport& own = view_of(pane);
    return std::tuple(own.low_hz, own.high_hz, own.scale);
  });
}

bool Scene::has_own_times() const {
  return is_own(*this, [this](const Pane& pane) {
    const bool shows_clock = appearance.clock_axis || pane.input->spec.timeline;
    return std::tuple(view_of(pane).start_s, view_of(pane).end_s, shows_clock ? pane.input->recording : nullptr);
  });
}

bool Scene::needs_own_axes() const {
  if (has_own_bands()) return true;
  return std::ranges::any_of(panes, [&](const Pane& pane) { return pane.rows.size() != panes.front().rows.size(); });
}

bool Scene::shows_indices(const Pane& pane) const {
  return hue() == Hue::indices && view_of(pane).duration_s() >= shortest_indexed_view_s(*pane.input->recording);
}

const Palette& Scene::palette() const {
  if (shows_difference()) return difference_palette();
  return palette_of(is_tint(hue()) ? Colormap::gray : appearance.colormap);
}

QRgb Scene::ground() const { return palette().at(shows_difference() ? palette().size() / 2 : 0); }

QColor Scene::label_colour() const {
  const Colormap map = appearance.colormap;
  if (shows_difference() || hue() != Hue::level || map == Colormap::gray || map == Colormap::gray_r ||
      map == Colormap::turbo)
    return Qt::white;
  return {map == Colormap::viridis ? QRgb{0xFF9AD5} : QRgb{0x7CF0C0}};
}

std::string Scene::level_label(const Pane& pane) const {
  if (shows_difference()) return "Difference, dB";
  if (appearance.subtract_background) return "dB above background";

  const std::string first = (pane.own ? pane : panes.front()).level_scale().label();
  const std::string last = (pane.own ? pane : panes.back()).level_scale().label();
  std::string label = first == last ? first : fmt::format("A: {}, B: {}", first, last);
  if (appearance.tilt_db != 0) label += fmt::format(", tilted {:g} dB/octave", appearance.tilt_db);
  return label;
}

std::vector<DbRange> Scene::db_ranges(std::span<const Picture> pictures) const {
  std::vector<DbRange> ranges(panes.size(), range_for(*this, appearance.db, pictures));
  if (!has_own_bars()) return ranges;

  for (std::size_t index = 0; index < panes.size(); ++index) {
    const auto count = std::min<std::size_t>(panes[index].picture_count(), pictures.size());
    ranges[index] = range_for(*this, panes[index].own->db, pictures.first(count));
    pictures = pictures.subspan(count);
  }
  return ranges;
}

}  // namespace hopscope
