#pragma once

#include "ui/features/search/search_feature.hpp"

namespace hopscope {

/// Small spectrograms of the active side's sounds, made in the background as they come into sight.
class Thumbnails : public QObject {
  Q_OBJECT

 public:
  /// In logical pixels, before any zoom of the text. The widget gives the pixel ratio.
  Thumbnails(SearchModels& models, QSize size, QWidget& widget);

  bool has(const Match& match) const { return made_.contains(key_for(match)); }
  /// A plain plate until it is there.
  void paint(QPainter& painter, const QRect& rect, const Match& match) const;
  /// In place of any earlier request.
  void request(std::vector<Match> matches);
  void clear();

 Q_SIGNALS:
  void changed();

 private:
  struct Thumbnail {
    QImage image;
    QRectF box;  ///< The match, in fractions of the image.
  };
  using Key = std::tuple<double, double, double, int>;
  static Key key_for(const Match& match) {
    return {match.box.start_s, match.box.end_s, match.box.low_hz, match.channel.number()};
  }

  SearchModels& models_;
  QSize size_;
  const QWidget& widget_;
  std::map<Key, Thumbnail> made_;
  std::vector<Match> requested_;
  Task task_{models_.activities, {}, Priority::ordinary};
};

/// Brings a sound into the picture, and selects it.
void show_match(SearchModels& models, const Match& match);

}  // namespace hopscope
