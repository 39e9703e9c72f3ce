#pragma once

#include <span>
#include <vector>

namespace hopscope {

/// A patch of features: rows of frequency by columns of time.
struct Pattern {
  int rows = 0;
  int length = 0;
  std::vector<float> cells = {};  ///< [row][column]

  /// With a mean of 0 and a norm of 1; all zeros if it is flat.
  Pattern normalised() const;
  double dot(const Pattern& other) const;
  void add(const Pattern& other, double factor);

  /// For levels in dB with a row for each bin: by how much the mean power of neighbouring bins exceeds their mean
  /// level, where the sound is. Noise of any colour gives about 2.3 dB, and lines give more.
  double unevenness_db() const;

  /// As it would be if played this much faster. Row r lies at (lowest_row + r) steps from 0 Hz.
  Pattern at_speed(double speed, double lowest_row) const;
  /// The lowest rows, over another number of columns.
  Pattern resized(int new_rows, int new_length) const;

 private:
  /// Between the cells; the nearest ones stand in for those outside.
  float at(double row, double column) const;
};

/// A pattern that scores the accepted ones above the rejected ones. All must be normalised, and one accepted.
Pattern discriminate(std::span<const Pattern> accepted, std::span<const Pattern> rejected);

}  // namespace hopscope
