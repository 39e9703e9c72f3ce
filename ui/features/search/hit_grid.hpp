#pragma once

#include <QAbstractScrollArea>

#include "ui/features/search/search_feature.hpp"

namespace hopscope {

/// A search's shown matches as small spectrograms. Only those in sight cost anything, however many there are.
class HitGrid : public QAbstractScrollArea {
  Q_OBJECT
 public:
  explicit HitGrid(SearchModels& models);

  std::optional<Match> current() const;
  /// And goes on to the next.
  void judge_current(Verdict verdict);

 Q_SIGNALS:
  void play_requested();
  void show_requested();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Thumbnail {
    QImage image;
    QRectF box;  ///< The match, in fractions of the image.
  };

  /// A match's start, lowest frequency and channel.
  using ThumbnailKey = std::tuple<double, double, int>;
  static ThumbnailKey key_for(const Match& match) {
    return {match.box.start_s, match.box.low_hz, match.channel.number()};
  }

  /// All that a tile shows.
  struct Look {
    Match match;
    Verdict verdict = Verdict::none;
    bool is_current = false;
    bool has_thumbnail = false;
    bool operator==(const Look&) const = default;
  };

  Look look_of(int place) const;
  /// Painting them all would be a large part of what a verdict costs.
  void update_changed_tiles();
  QSize tile_size() const;
  int tiles_per_line() const;
  QRect rect_of(int place) const;
  void follow_matches();
  void reveal_current();
  /// Null for a key that is not the grid's.
  std::function<void()> action_for(const QKeyEvent& key);
  void paint_tile(QPainter& painter, int place) const;
  void request_thumbnails(const std::vector<Match>& matches);

  SearchModels& models_;
  SearchModel& search_;
  std::map<ThumbnailKey, Thumbnail> thumbnails_;
  std::map<int, Look> painted_;  ///< The tiles in sight, by their place.
  std::size_t painted_count_ = 0;
  std::vector<Match> requested_;
  Task task_{models_.activities, {}, Priority::ordinary};
};

}  // namespace hopscope
