#pragma once

#include "engine/picture/live_renderer.hpp"
#include "ui/figure/figure_layout.hpp"
#include "ui/model/label_store.hpp"

namespace hopscope {

/// Turns the workspace into a scene, lays that out for the canvas, and keeps its pictures up to date.
class PictureModel : public QObject {
  Q_OBJECT
 public:
  /// How the pictures stand to the present settings.
  enum class Freshness {
    awaited,  ///< They are for earlier settings, or there are none.
    preview,
    exact,
    cancelled,
    failed,
  };

  PictureModel(Workspace& workspace, const LabelStore& labels, Activities& activities, Messages& messages,
               Engine& engine);

  /// In device pixels.
  void set_canvas(QSize size, double pixel_ratio);
  void set_theme(Theme theme);
  /// Text, margins and marks are drawn this many times as large.
  void set_text_zoom(double zoom);
  /// From now on pictures come in host memory. The reason is a clause.
  void require_host_memory(const QString& reason);
  /// Asks for the pictures again even if nothing changed, as when the back end has.
  void redo();

  /// A GPU needs none for a single file.
  bool uses_summaries(const Input& input) const;

  const Scene& scene() const { return scene_; }
  /// The scene, with its ranges fixed at those on the screen. At another size an automatic one may differ.
  Scene scene_to_export() const;
  const FigureLayout& layout() const { return layout_; }
  QSize canvas_size() const { return canvas_size_; }
  double pixel_ratio() const { return pixel_ratio_; }
  Theme theme() const { return theme_; }
  const Style& style() const { return style_; }
  /// Of the first picture, in device pixels; empty where there is none.
  QSize picture_size() const;
  /// A side's hop, or what an automatic one comes to in its view.
  std::int64_t shown_hop(int side_index) const;
  std::int64_t shown_hop() const { return shown_hop(workspace_.state().active); }

  /// The latest ones, perhaps for earlier settings, but never of a signal that is no longer shown.
  const std::vector<Picture>& pictures() const { return pictures_; }
  /// The best stand-in for a picture row, counted among those; null where no picture is of its signal.
  const Picture* picture_for(std::size_t picture_row) const;
  Freshness freshness() const { return freshness_; }
  /// Changes with every request for pictures.
  std::uint64_t serial() const { return serial_; }
  // Of all panes, or of the active one if it has its own range.
  LevelHistogram levels() const;
  DbRange db_range() const;
  DbRange db_range_of(int side_index) const;

  /// Of the latest pictures.
  StageTimes times() const;
  /// Since the model was made.
  std::int64_t frames_transformed() const { return frames_transformed_; }
  bool needs_host_memory() const { return !host_memory_reason_.isEmpty(); }
  /// "cuda-interop", "cuda-upload" or "cpu", and a sentence on why it is not a better one.
  QString path() const;
  QString path_reason() const;

 Q_SIGNALS:
  /// The scene, the layout or the style may have changed.
  void laid_out();
  /// The theme, the canvas's size or its pixel ratio has.
  void restyled();
  /// The pictures or their freshness have.
  void pictures_changed();
  /// The user has been told.
  void failed(const std::exception_ptr& error);

 private:
  void refresh();
  void request_pictures();
  void receive(std::uint64_t serial, std::vector<Picture> pictures, Freshness freshness);
  void drop_foreign_pictures();

  Workspace& workspace_;
  const LabelStore& labels_;
  Messages& messages_;
  Engine& engine_;
  QSize canvas_size_;
  double pixel_ratio_ = 1;
  double text_zoom_ = 1;
  Theme theme_ = Theme::dark;
  Style style_ = Style::of(theme_, 1);
  Scene scene_;
  FigureLayout layout_;
  QString host_memory_reason_;
  QString failure_;  ///< The warning about the last pictures that could not be made, until others have been.

  std::vector<PictureRequest> requests_;
  std::size_t first_shown_ = 0;  ///< Any requests before it are for a hidden side.
  std::uint64_t serial_ = 0;
  std::vector<Picture> pictures_;
  Freshness freshness_ = Freshness::awaited;
  std::int64_t frames_transformed_ = 0;
  std::shared_ptr<LiveRenderer> renderer_;  ///< Only the task's work uses it.
  Task task_;
};

}  // namespace hopscope
