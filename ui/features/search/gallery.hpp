#pragma once

#include <QObject>

#include "engine/labels/label.hpp"
#include "engine/search/batches.hpp"

namespace hopscope {

/// Sounds to be judged one after another, as a HitGrid shows them. A place is an index among those that are shown.
class Gallery : public QObject {
  Q_OBJECT

 public:
  struct Tile {
    Match match;
    Verdict verdict = Verdict::none;
    QString score;
    QString name = {};  ///< Where they differ.

    bool operator==(const Tile&) const = default;
  };

  virtual int size() const = 0;
  virtual Tile tile_at(int place) const = 0;
  /// For when it has no tiles.
  virtual QString empty_text() const = 0;

  /// Where the user is.
  virtual int place() const = 0;
  virtual void move_to(int place) = 0;

  /// One step of the labels' undo.
  virtual void judge_places(Range places, Verdict verdict) = 0;
  /// Undoes the last edit of the labels and, if that was a verdict, goes back to its place.
  virtual void undo() = 0;

 Q_SIGNALS:
  void started();
  /// The sounds, or which of them are shown.
  void changed();
  /// A verdict, or a name.
  void judged();
  void moved();
};

}  // namespace hopscope
