#include "ui/figure/label_placement.hpp"

#include <algorithm>
#include <numeric>

#include "engine/labels/tiers.hpp"

namespace hopscope {
namespace {
using Boxes = std::vector<LabelPlacement::Box>;

/// Up to this many are all drawn, whatever they cover, and above the next never.
constexpr std::size_t most_always_drawn = 200;
constexpr std::size_t most_ever_drawn = 1000;
/// Between the two, they are all drawn unless their lines cover more of the picture than this.
constexpr double crowded_share = 0.25;

/// Thinning looks at upright zones this wide, and lets lines cover about this share of each.
constexpr double zone_width = 96;
constexpr double thinned_share = 0.06;
constexpr int most_boxes_starting_in_zone = 16;

constexpr double most_share_under_names = 0.15;

/// Where labels lie in a row, from its top left corner.
class LabelMap {
 public:
  explicit LabelMap(const RowView& view)
      : map_{QRect({}, view.row.rect.size()), view.viewport()},
        frequencies_(view.pane.frequencies()),
        point_radius_px_(view.style.px(3)),
        reach_of_boxes_(view_widened_by(1)),
        reach_of_points_(view_widened_by(1 + point_radius_px_)) {}

  bool shows(const Label& label) const {
    const Box& reach = is_point(label) ? reach_of_points_ : reach_of_boxes_;
    const Box box = label.box(frequencies_);
    return box.end_s > reach.start_s && box.start_s < reach.end_s && box.high_hz > reach.low_hz &&
           box.low_hz < reach.high_hz;
  }

  /// The left and right of rect_of, within the row. This is far quicker, since time has no scale to warp it.
  std::pair<float, float> ends_of(const Label& label) const {
    const auto inside = [&](double x) { return static_cast<float>(std::clamp(x, 0.0, map_.rect.width() - 1)); };
    return {inside(map_.x_of(label.start_s) - margin_px(label)), inside(map_.x_of(label.end_s) + margin_px(label))};
  }

  QRectF rect_of(const Label& label) const {
    return map_.rect_of(label.box(frequencies_)).normalized() + QMarginsF(1, 1, 1, 1) * margin_px(label);
  }

 private:
  static bool is_point(const Label& label) {
    return label.start_s == label.end_s && label.low_hz && label.low_hz == label.high_hz;
  }
  double margin_px(const Label& label) const { return is_point(label) ? point_radius_px_ : 0; }
  Box view_widened_by(double px) const {
    return {map_.time_at(-px), map_.time_at(map_.rect.width() + px), map_.frequency_at(map_.rect.height() + px),
            map_.frequency_at(-px)};
  }

  RowMap map_;
  FrequencyAxis frequencies_;
  double point_radius_px_;
  Box reach_of_boxes_;
  Box reach_of_points_;
};

/// A label in view. Of a crowd few are drawn, so only those get a whole rectangle.
struct Candidate {
  float left;
  float right;
  const LabelEntry* entry;
};

LabelPlacement::Extents extents_in(const RowView& view, const LabelMap& map, LabelPlacement::Extents extents) {
  std::vector<Channel> stacked;
  for (const Row& row : view.pane.rows) {
    if (row.is_picture()) stacked.push_back(row.channel);
  }

  const auto extent_of = [&](const Label& label) -> LabelPlacement::Extents::Extent {
    const bool is_on_a_tier =
        !view.pane.tiers.empty() && std::ranges::count(view.pane.tiers, tier_key_of(label), &Tier::key) > 0;
    if (!map.shows(label) || channel_of(label, stacked) != view.row.channel || is_on_a_tier) return {&label};
    const auto [left, right] = map.ends_of(label);
    return {&label, left, right};
  };

  const std::vector<LabelEntry>& entries = view.pane.labels->entries;
  if (extents.tiers != view.pane.tiers) extents.of_labels.clear();
  extents.of_labels.resize(entries.size());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (extents.of_labels[index].label == entries[index].label.get()) continue;
    extents.of_labels[index] = extent_of(*entries[index].label);
  }
  return {view.pane.labels, view.pane.tiers, std::move(extents.of_labels)};
}

std::vector<Candidate> find_in_view(const LabelPlacement::Extents& extents) {
  std::vector<Candidate> found;
  found.reserve(extents.of_labels.size());
  for (std::size_t index = 0; index < extents.of_labels.size(); ++index) {
    const auto [label, left, right] = extents.of_labels[index];
    if (left >= 0) found.push_back({left, right, &extents.labels->entries[index]});
  }
  return found;
}

/// The pixels that a box's outline covers between two x positions.
double ink_area(const QRectF& rect, double left, double right, double line_width) {
  const double across = std::max(0.0, std::min(rect.right(), right) - std::max(rect.left(), left));
  const auto is_inside = [&](double x) { return x >= left && x < right; };
  const int uprights = static_cast<int>(is_inside(rect.left())) + static_cast<int>(is_inside(rect.right()));
  return line_width * (2 * across + uprights * (rect.height() + line_width));
}

double line_width_of(const RowView& view) { return view.style.px(1) + 2; }

bool is_crowded(const std::vector<Candidate>& labels, const RowView& view, const LabelMap& map) {
  if (labels.size() <= most_always_drawn || labels.size() > most_ever_drawn) return labels.size() > most_ever_drawn;
  const QSizeF size = view.row.rect.size();
  double area = 0;
  for (const Candidate& label : labels)
    area += ink_area(map.rect_of(*label.entry->label), 0, size.width(), line_width_of(view));
  return area > crowded_share * size.width() * size.height();
}

/// A box is drawn if every zone that it touches still has room.
std::vector<Candidate> thinned(const std::vector<Candidate>& labels, const RowView& view, const LabelMap& map) {
  struct Zone {
    double ink_area = 0;
    int boxes = 0;
  };
  const QSizeF size = view.row.rect.size();
  const double width = view.style.px(zone_width);
  const double most_ink = thinned_share * width * size.height();
  std::vector<Zone> zones(static_cast<std::size_t>(size.width() / width) + 2);

  // The zones are fixed to the recording and not to the row, so that a pan keeps the same boxes.
  const Viewport& time = view.viewport();
  const double first_left = -std::fmod(std::max(0.0, time.start_s) / time.duration_s() * size.width(), width);
  const auto zone_at = [&](double x) { return static_cast<std::size_t>((x - first_left) / width); };

  std::vector<Candidate> kept;
  for (auto label = labels.rbegin(); label != labels.rend() && kept.size() < most_ever_drawn; ++label) {
    const std::size_t first = zone_at(label->left);
    if (zones[first].boxes >= most_boxes_starting_in_zone) continue;
    const std::span touched = std::span(zones).subspan(first, zone_at(label->right) + 1 - first);
    if (std::ranges::any_of(touched, [&](const Zone& zone) { return zone.ink_area >= most_ink; })) continue;

    ++touched.front().boxes;
    const QRectF rect = map.rect_of(*label->entry->label);
    double left = first_left + static_cast<double>(first) * width;
    for (Zone& zone : touched) {
      zone.ink_area += ink_area(rect, left, left + width, line_width_of(view));
      left += width;
    }
    kept.push_back(*label);
  }
  std::ranges::reverse(kept);
  return kept;
}

std::vector<int> density_of(const std::vector<Candidate>& labels, int width) {
  std::vector<int> steps(width + 1);
  for (const Candidate& label : labels) {
    ++steps[static_cast<int>(label.left)];
    --steps[static_cast<int>(label.right) + 1];
  }
  steps.pop_back();
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return steps;
}

/// Each name stands on its box's top left corner.
std::map<QRgb, std::vector<Chip>> names_of(const Boxes& boxes, const RowView& view) {
  const QSizeF size = view.row.rect.size();
  const bool are_few = boxes.size() <= most_always_drawn;
  double area_left = (are_few ? 1 : most_share_under_names) * size.width() * size.height();

  std::map<QRgb, std::vector<Chip>> names;
  std::vector<QRectF> taken;
  for (const auto& [rect, entry, colour] : boxes) {
    if (area_left <= 0) break;
    const QPointF corner(std::max(rect.left(), 0.0), std::max(rect.top() - view.style.px(19), 0.0));
    const auto is_free = [&](const QRectF& plate) {
      return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(plate); });
    };
    // Measuring text is slow, so its corner is tried first.
    if (entry.label->text.empty() || !is_free({corner, QSizeF(1, view.style.px(18))})) continue;
    const QString text = (entry.label->verdict == Verdict::rejected ? "not " : "") + display_text(entry.label->text);
    QRectF plate(corner, Ink::chip_size(text, view.style));
    plate.moveRight(std::min(plate.right(), size.width()));  // As it will be drawn.
    if (!is_free(plate)) continue;

    names[colour.rgb()].push_back({text, corner, plate.size()});
    taken.push_back(plate);
    area_left -= plate.width() * plate.height();
  }
  return names;
}

}  // namespace

Channel channel_of(const Label& label, const std::vector<Channel>& stacked) {
  return stacked.at(std::clamp(label.channel, 1, static_cast<int>(stacked.size())) - 1);
}

LabelPlacement LabelPlacement::of(const RowView& view, const NameColours& colours, Extents earlier) {
  const LabelMap map(view);
  Extents extents = extents_in(view, map, std::move(earlier));
  const std::vector<Candidate> all = find_in_view(extents);
  const std::vector<Candidate> drawn = is_crowded(all, view, map) ? thinned(all, view, map) : all;

  LabelPlacement placement{.labels_in_view = all.size(), .extents = std::move(extents)};
  for (const Candidate& one : drawn) {
    const Label& label = *one.entry->label;
    placement.boxes.push_back({map.rect_of(label), *one.entry, colours.of(label.text)});
  }
  if (drawn.size() < all.size()) {
    placement.density = density_of(all, view.row.rect.width());
  } else {
    placement.names = names_of(placement.boxes, view);
  }
  return placement;
}

}  // namespace hopscope
