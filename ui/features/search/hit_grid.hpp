#pragma once

#include <QAbstractScrollArea>

#include "ui/features/search/thumbnails.hpp"

namespace hopscope {

/// A gallery as small spectrograms. Only those in sight cost anything, however many there are.
class HitGrid : public QAbstractScrollArea {
  Q_OBJECT
 public:
  HitGrid(SearchModels& models, Gallery& gallery, const QString& name);

  std::optional<Match> current() const;
  /// The places from where Shift was first held to the current one.
  Range selected() const;
  /// And goes on to the next.
  void judge_selected(Verdict verdict);
  void show_current();
  void play_current();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  /// All that a tile shows.
  struct Look {
    Gallery::Tile tile;
    bool is_selected = false;
    bool has_thumbnail = false;
    bool operator==(const Look&) const = default;
  };

  Look look_of(int place) const;
  /// Painting them all would be a large part of what a verdict costs.
  void update_changed_tiles();
  QSize tile_size() const;
  int tiles_per_line() const;
  QRect rect_of(int place) const;
  /// The places of the lines that are wholly in sight.
  Range page() const;
  void follow_matches();
  void reveal_current();
  void move_to(int place, bool extends_selection);
  void select(Range places);
  /// Null for a key that is not the grid's.
  std::function<void()> action_for(const QKeyEvent& key);
  void paint_tile(QPainter& painter, const QRect& tile, const Look& look) const;

  SearchModels& models_;
  Gallery& gallery_;
  Thumbnails thumbnails_;
  std::optional<int> anchor_;    ///< The selection's other end.
  std::map<int, Look> painted_;  ///< The tiles in sight, by their place.
  int painted_count_ = 0;
};

}  // namespace hopscope
