#pragma once

#include <QImage>

#include "engine/api/call.hpp"
#include "engine/picture/renderer.hpp"
#include "engine/platform/output_file.hpp"
#include "ui/figure/figure_painter.hpp"

namespace hopscope {

enum class FigureFormat { png, svg, pdf, npy };
template <>
struct EnumNames<FigureFormat> {
  static constexpr std::array names{"png", "svg", "pdf", "npy"};
};
/// By the extension. Throws UsageError.
FigureFormat figure_format(const std::filesystem::path& path);

struct Page {
  static constexpr double min_dpi = 24;
  static constexpr double max_dpi = 2400;
  static constexpr double min_font_pt = 4;
  static constexpr double max_font_pt = 72;

  QSize pixels{1600, 900};
  double dpi = 96;
  Theme theme = Theme::light;
  bool bare = false;
  std::optional<double> font_pt =
      std::nullopt;  ///< Margins and marks follow it. Left open, it is 9, or 7 on a small page.

  Style style() const;

  /// "1600", "18cm", "120mm" or "7in". Throws UsageError starting with `what`.
  static int parse_length(std::string_view text, const char* what, double dpi);
};

/// A PNG, SVG or PDF of what `paint` puts on the page. A PDF is named by the title, and an SVG by the `kind` of figure,
/// since some Qt versions do not escape users' text there.
void write_page(const Page& page, FigureFormat format, const char* kind, const std::string& title, OutputFile& output,
                const std::function<void(QPainter&)>& paint);

/// A scene at a page's size, rendered apart from any window. One thread at a time may use one.
class Figure {
 public:
  /// Throws UsageError where the page is past the limits or has no room for the pictures.
  Figure(Scene scene, const Page& page);

  /// Starts the GPU, if that pays for so many figures like this one.
  void prepare(const api::Call& call) const;
  /// Computes the pictures and all else that is drawn, which the functions below need.
  StageTimes render(const api::Call& call);
  bool used_gpu() const { return pictures_.front().backend->is_gpu(); }

  QImage image() const { return strip(0, page_.pixels.height()); }
  /// `command` is recorded in a PNG. The NumPy format is for a bare page.
  void write(FigureFormat format, OutputFile& output, const std::string& command, const std::stop_token& stop) const;

 private:
  void paint(QPainter& painter, const std::function<void()>& draw_pictures) const;
  QImage strip(int top, int height) const;
  void paint_vectors(QPainter& painter) const;
  void write_npy(OutputFile& output) const;

  Scene scene_;
  Page page_;
  Style style_;
  FigureLayout layout_;
  std::vector<PlacedRow> picture_rows_;
  std::vector<Picture> pictures_;  ///< One for each of those.
  std::vector<Trace> traces_;
  Overlays overlays_;
  std::vector<DbRange> ranges_;  ///< One for each pane.
};

}  // namespace hopscope
