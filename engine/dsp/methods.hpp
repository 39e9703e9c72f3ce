#pragma once

#include <functional>

#include "engine/dsp/analysis.hpp"

/// The table of methods. Each is one file, method_NAME.cpp, and no other code asks which method it has: it asks the
/// table what the method can do.
namespace hopscope {

/// A frame's weights before they are scaled, and what makes |X|², summed over them, a power in the analysis's unit.
struct TaperShapes {
  std::vector<std::vector<double>> shapes;
  double power_scale = 1;
  float edge_gain = 0.25F;  ///< A further factor at DC and Nyquist, which have no mirror image.

  /// For shapes whose powers add up, in the analysis's unit.
  static TaperShapes summed(std::vector<std::vector<double>> shapes, Unit unit, double rate_hz);
};

/// One of the STFTs that a method blends along the frequency axis.
struct BlendBand {
  Analysis analysis;
  int bins = 0;  ///< How many of a real signal's lowest bins it needs.
  /// Its share of the power so many cycles per sample from the centre, from 0 to 1. The bands' shares add up to 1
  /// everywhere, which keeps a tone's level.
  std::function<double(double frequency)> share;
};

/// How much of a signal a picture's pixel spans. The height is that of its thinnest row.
struct PixelSize {
  double samples = 1;
  double cycles_per_sample = 0;
};

/// The defaults describe the plain STFT.
struct MethodInfo {
  const char* purpose = "";  ///< Follows the name in a tooltip.
  /// The number after the colon, kept in Analysis::nw.
  std::optional<WindowParameter> parameter;
  bool uses_window = true;
  /// Whether each frame has a spectrum of its own, to export or to read at the pointer.
  bool has_frame_spectra = true;
  /// Whether power moves to where it belongs on the pixel grid, which takes a frame for each pixel.
  bool reassigns = false;

  /// Throws UsageError for settings that this method cannot use.
  void (*validate)(const Analysis& analysis) = [](const Analysis&) {};
  int (*taper_count)(const Analysis& analysis) = [](const Analysis&) { return 1; };
  /// Throws Cancelled.
  TaperShapes (*tapers)(const Analysis& analysis, double rate_hz, const std::stop_token& stop) = window_taper;
  /// The width of a tone's line: its equivalent noise bandwidth, in bins of the unpadded size.
  double (*line_width_bins)(const Analysis& analysis) = window_line_width_bins;
  /// Null unless the picture is a blend of several STFTs.
  std::vector<BlendBand> (*bands)(const Analysis& analysis, std::int64_t signal_length) = nullptr;
  /// Null unless the picture takes the sharpest of several STFTs for each region.
  std::vector<Analysis> (*sizes)(const Analysis& analysis, const PixelSize& pixel,
                                 std::int64_t signal_length) = nullptr;

  static TaperShapes window_taper(const Analysis& analysis, double rate_hz, const std::stop_token& stop);
  static double window_line_width_bins(const Analysis& analysis);
};

const MethodInfo& method_info(Method method);
bool suits_its_method(const Analysis& analysis);

MethodInfo reassigned_method();
MethodInfo multitaper_method();
MethodInfo multires_method();
MethodInfo adaptive_method();

}  // namespace hopscope
