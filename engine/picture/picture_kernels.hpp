#pragma once

#include <span>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/dsp/smoothing.hpp"

/// From columns to a picture, in a back end's memory.
namespace hopscope {

/// A layer's share of each pixel, on a coarse grid. Pixels blend its four nearest points.
/// The shares are of the level in dB: by power, the smallest share of a smeared layer would outshine a sharp one.
struct ShareMap {
  std::span<const float> shares;  ///< [band][cell]; empty for a layer that has it all.
  int cells = 0;
  std::span<const float> cell_of_pixel;  ///< From ComposeJob::first_x on; from 0 to below cells - 1.
  std::span<const float> band_of_row;    ///< Likewise inside the grid.
};

/// Adds columns to a picture of linear power or, with a map, of dB above the floor.
struct ComposeJob {
  int values = 0;                       ///< Floats per column.
  std::span<const std::int32_t> slots;  ///< For each pixel from first_x on: its column's place in the buffer, or -1.
  std::span<const RowBins> rows;
  int first_x = 0;
  int width = 0;  ///< Of the whole picture.
  SpectrumEnds ends = {};
  PeakLift lift = {};
  ShareMap map = {};
};

enum class Background { keep, subtract };

/// Turns a picture's power into dB. A row's background is its median over the pixels above the floor.
struct FinishJob {
  int width = 0;
  int height = 0;
  Background background = Background::keep;
  PixelRange inner_pixels;  ///< Those that count towards a row's peak.
  bool is_mapped = false;   ///< It was composed with maps.
  int blank_pixels = 0;     ///< In each row. They lie in gaps, and so are not silence.
};

struct PictureLevels {
  LevelHistogram histogram;
  std::vector<RowLevels> rows;
};

/// Sums over cells of time and frequency, each a span of consecutive columns by a span of bins.
struct CellJob {
  int values = 0;  ///< Floats per column.
  std::span<const Range> columns;
  std::span<const Range> bins;
};

/// Of the amplitudes in a cell.
struct CellSums {
  float plain = 0;
  float squared = 0;
  float fourth = 0;  ///< Of their fourth powers.

  HOPSCOPE_HOST_DEVICE void add(float power) {
    constexpr float least_power = 1e-18F;  // Its square is still a normal float, which a CPU adds at full speed.
    power = power > least_power ? power : least_power;
    plain += sqrtf(power);
    squared += power;
    fourth += power * power;
  }
};

/// An OpenGL R32F texture that a back end writes directly. Make, use and destroy it with its GL context current.
class TextureLink {
 public:
  virtual ~TextureLink() = default;
  /// Fills the texture's first width x height texels from one of the back end's buffers.
  virtual void write(const Buffer& picture, int width, int height) = 0;
};

/// Any thread may call. Those that return a result have finished their work by then.
class PictureKernels : public Kernels {
 public:
  static constexpr std::string_view name = "picture";
  static PictureKernels& on_cpu();

  virtual void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) = 0;
  virtual PictureLevels finish(const FinishJob& job, Buffer& picture) = 0;
  /// Takes one finished picture from another, in place. The histogram has the pixels at which both reach that level.
  virtual LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) = 0;
  /// Laid out [span of columns][span of bins]. The spans of bins must rise.
  virtual std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) = 0;
  /// Throws BackendError, with the reason, where the current GL context cannot share textures with this back end.
  virtual std::unique_ptr<TextureLink> link_texture(unsigned texture) = 0;
};

}  // namespace hopscope
