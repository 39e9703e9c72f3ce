// A plain selection moves by any part of it, since nothing is lost by that. A label is the user's work, and changes
// only by its handles; a drag that starts anywhere else on it draws a new box.

#include "ui/canvas/screen_overlays.hpp"

namespace hopscope {
namespace {

struct Handle {
  QRectF rect;
  Qt::Edges edges;
};

QRectF centred_on(QPointF centre, QSizeF size) {
  return {QPointF(std::round(centre.x()) - std::floor(size.width() / 2),
                  std::round(centre.y()) - std::floor(size.height() / 2)),
          size};
}

std::vector<Handle> corner_handles(const QRectF& box, QSizeF size) {
  return {{centred_on(box.topLeft(), size), Qt::TopEdge | Qt::LeftEdge},
          {centred_on(box.topRight(), size), Qt::TopEdge | Qt::RightEdge},
          {centred_on(box.bottomLeft(), size), Qt::BottomEdge | Qt::LeftEdge},
          {centred_on(box.bottomRight(), size), Qt::BottomEdge | Qt::RightEdge}};
}

/// One on each corner and edge, and a bar under the box that moves it whole. A point has only the bar.
std::vector<Handle> label_handles(const QRectF& box, bool has_duration, const RowView& view) {
  const Style& style = view.style;
  const QRectF row = view.row.rect;
  const QRectF visible = box.adjusted(-1, -1, 1, 1) & row;
  if (visible.isEmpty()) return {};

  const double bar_offset = style.px(14);
  const double bar_y =
      box.bottom() + 2 * bar_offset < row.bottom() ? box.bottom() + bar_offset : visible.bottom() - bar_offset;
  std::vector<Handle> handles{
      {centred_on({visible.center().x(), bar_y}, QSizeF(style.px(21), style.px(7))), all_edges}};
  if (!has_duration) return handles;

  const QSizeF size(style.px(7), style.px(7));
  const QPointF middle = visible.center();
  handles.insert(handles.end(), {{centred_on({box.left(), middle.y()}, size), Qt::LeftEdge},
                                 {centred_on({box.right(), middle.y()}, size), Qt::RightEdge},
                                 {centred_on({middle.x(), box.top()}, size), Qt::TopEdge},
                                 {centred_on({middle.x(), box.bottom()}, size), Qt::BottomEdge}});
  const std::vector<Handle> corners = corner_handles(box, size);
  handles.insert(handles.end(), corners.begin(), corners.end());
  return handles;
}

std::optional<Hit> nearest_handle(const std::vector<Handle>& handles, QPointF position, double reach) {
  std::optional<Hit> hit;
  double least_distance = std::numeric_limits<double>::infinity();
  for (const Handle& handle : handles) {
    const double distance = (handle.rect.center() - position).manhattanLength();
    if (distance >= least_distance || !handle.rect.adjusted(-reach, -reach, reach, reach).contains(position)) continue;
    hit = Hit{.edges = handle.edges};
    least_distance = distance;
  }
  return hit;
}

std::optional<Hit> nearest_edges(const QRectF& box, QPointF position, const RowView& view) {
  const double reach = view.grip_px();
  if (!box.adjusted(-reach, -reach, reach, reach).contains(position)) return std::nullopt;

  Qt::Edges edges;
  const bool is_left = position.x() < box.center().x();
  const bool is_top = position.y() < box.center().y();
  if (std::abs(position.x() - (is_left ? box.left() : box.right())) <= reach)
    edges |= is_left ? Qt::LeftEdge : Qt::RightEdge;
  if (std::abs(position.y() - (is_top ? box.top() : box.bottom())) <= reach)
    edges |= is_top ? Qt::TopEdge : Qt::BottomEdge;
  return Hit{.edges = edges == Qt::Edges() ? all_edges : edges};
}

class SelectionOverlay final : public Overlay {
 public:
  explicit SelectionOverlay(const Workspace& workspace) : workspace_(workspace) {}

  void paint(Ink& ink, const RowView& view) const override {
    const Selection* selection = selection_on(view);
    if (selection == nullptr) return;
    const QRectF box = view.rect_of(selection->box);
    ink.painter().fillRect(box, view.line_colour(22));
    ink.outline(box, view.row.rect, Qt::white);
    if (!view.row.is_picture()) return;

    if (!selection->label) {
      const int side = 2 * view.style.px(2) + 1;
      for (const Handle& corner : corner_handles(box, QSizeF(side, side)))
        ink.painter().fillRect(corner.rect, Qt::white);
    }
    for (const Handle& handle : handles_of(*selection, view)) {
      ink.painter().fillRect(handle.rect.adjusted(-1, -1, 1, 1), QColor(12, 13, 17));
      ink.painter().fillRect(handle.rect, view.scene.label_colour());
    }
  }

  std::optional<Hit> hit_test(const RowView& view, QPointF position) const override {
    const Selection* selection = selection_on(view);
    if (selection == nullptr) return std::nullopt;
    if (selection->label) return nearest_handle(handles_of(*selection, view), position, view.style.px(2));
    return nearest_edges(view.rect_of(selection->box), position, view);
  }

 private:
  /// Null where there is none, or it is on another channel's row.
  const Selection* selection_on(const RowView& view) const {
    const auto& selection = workspace_.state().selection;
    if (!selection || is_apart(view)) return nullptr;
    return view.pane.picture_count() == 1 || selection->channel == view.row.channel ? &*selection : nullptr;
  }

  std::vector<Handle> handles_of(const Selection& selection, const RowView& view) const {
    const bool is_its_recording =
        view.pane.minus || view.pane.input->recording == workspace_.state().side().recording();
    const bool can_be_grabbed =
        selection.label && !selection.is_fresh_label && view.row.is_picture() && is_its_recording;
    if (!can_be_grabbed) return {};
    return label_handles(view.rect_of(selection.box), selection.box.duration_s() > 0, view);
  }

  const Workspace& workspace_;
};

}  // namespace

std::unique_ptr<Overlay> make_selection_overlay(const Workspace& workspace) {
  return std::make_unique<SelectionOverlay>(workspace);
}

}  // namespace hopscope
