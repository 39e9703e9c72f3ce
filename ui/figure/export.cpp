#include "ui/figure/export.hpp"

#include <fmt/core.h>

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "engine/api/pictures.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/limits.hpp"
#include "engine/picture/layers.hpp"
#include "engine/tables/frame_table.hpp"
#include "ui/figure/additions.hpp"
#include "ui/figure/png_writer.hpp"

namespace hopscope {
namespace {

constexpr int strip_pixels = 1 << 23;

}  // namespace

FigureFormat figure_format(const std::filesystem::path& path) {
  if (is_standard_output(path)) return FigureFormat::png;
  for (const char* name : EnumNames<FigureFormat>::names) {
    if (to_lower(path.string()).ends_with(fmt::format(".{}", name))) return parse_enum<FigureFormat>(name, "");
  }
  throw UsageError(fmt::format("The output '{}' must end in .png, .svg, .pdf or .npy.", path.string()));
}

int Page::parse_length(std::string_view text, const char* what, double dpi) {
  for (const auto& [unit, per_inch] : {std::pair{"cm", 2.54}, {"mm", 25.4}, {"in", 1.0}}) {
    if (!text.ends_with(unit)) continue;
    return static_cast<int>(
        std::lround(parse_number(text.substr(0, text.size() - 2), what, 0.01, 1e5) / per_inch * dpi));
  }
  return static_cast<int>(
      parse_integer(text.substr(0, text.size() - (text.ends_with("px") ? 2 : 0)), what, 1, limits::max_image_side_px));
}

Style Page::style() const {
  constexpr double usual_pt = 9;
  constexpr double small_pt = 7;
  constexpr double small_page_in = 4.5;  // A journal's single column is less.
  return Style::of(theme,
                   dpi / 96 * font_pt.value_or(pixels.width() / dpi < small_page_in ? small_pt : usual_pt) / usual_pt);
}

Figure::Figure(Scene scene, const Page& page) : scene_(std::move(scene)), page_(page), style_(page.style()) {
  check_image_size(page.pixels.width(), page.pixels.height());
  scene_.active_pane = -1;
  if (page.bare) {
    for (Pane& pane : scene_.panes) std::erase_if(pane.rows, [](const Row& row) { return !row.is_picture(); });
  }
  layout_ = FigureLayout::of(scene_, page.pixels, style_, page.bare ? Framing::bare : Framing::figure);
  picture_rows_ = layout_.rows_of(Row::Kind::picture);
  if (layout_.empty()) {
    const Phrase other_ways = page.bare ? Phrase("") : Phrase{", lower ", Setting{"dpi"}, ", or use ", Setting{"raw"}};
    throw UsageError({Setting{"width"}, " and ", Setting{"height"},
                      fmt::format(" ({} x {}) leave no room for the picture; make them larger", page.pixels.width(),
                                  page.pixels.height()),
                      other_ways, "."});
  }
}

void Figure::prepare(const api::Call& call) const { api::prepare_for_pictures(layout_.picture_requests(scene_), call); }

StageTimes Figure::render(const api::Call& call) {
  const std::stop_token& stop = call.stop;
  const Progress& progress = call.progress;
  pictures_.clear();
  traces_.clear();
  overlays_ = figure_overlays();
  for (const FigureAddition& addition : figure_additions())
    overlays_.insert(overlays_.begin(), addition.compute(scene_, layout_, stop));
  const auto requests = layout_.picture_requests(scene_);
  const double pictures_share = static_cast<double>(requests.size()) / static_cast<double>(layout_.rows.size());
  pictures_ = api::render_pictures(requests, {call.engine, stop, progress.between(0, pictures_share)});

  StageTimes times;
  for (const Picture& picture : pictures_) times += picture.times;
  ranges_ = scene_.db_ranges(pictures_);

  Tracer tracer;
  for (const auto& request : layout_.trace_requests(scene_))
    traces_.push_back(
        tracer.trace(request, stop, progress.step(pictures_.size() + traces_.size(), layout_.rows.size())));

  return times;
}

void Figure::paint(QPainter& painter, const std::function<void()>& draw_pictures) const {
  paint_figure(painter,
               {.scene = scene_,
                .layout = layout_,
                .style = style_,
                .size = page_.pixels,
                .ranges = ranges_,
                .traces = traces_,

                .overlays = overlays_},
               draw_pictures);
}

QImage Figure::strip(int top, int height) const {
  QImage image(page_.pixels.width(), height, QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  QPainter painter(&image);
  painter.translate(0, -top);
  // Straight into the image's lines, which saves making each picture an image first.
  paint(painter, [&] {
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
      const QRect& rect = picture_rows_[index].rect;
      for (int y = std::max(top, rect.top()); y < std::min(top + height, rect.bottom() + 1); ++y) {
        const std::int64_t first = std::int64_t{y - rect.top()} * rect.width();
        colourise(pictures_[index], {first, first + rect.width()}, ranges_[picture_rows_[index].pane], scene_.palette(),
                  reinterpret_cast<QRgb*>(image.scanLine(y - top)) + rect.left());
      }
    }
  });
  painter.end();
  return image;
}

void Figure::paint_vectors(QPainter& painter) const {
  paint(painter, [&] {
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
      painter.drawImage(picture_rows_[index].rect,
                        colourise(pictures_[index], ranges_[picture_rows_[index].pane], scene_.palette()));
    }
  });
}

void Figure::write_npy(OutputFile& output) const {
  const int depth = api::depth_of(pictures_.front());
  output.append(npy_header(page_.pixels.height(), page_.pixels.width(), false, depth));
  const std::int64_t width = std::int64_t{page_.pixels.width()} * depth;
  const int strip_rows = std::max(1, strip_pixels / page_.pixels.width());
  for (int top = 0; top < page_.pixels.height(); top += strip_rows) {
    const Range strip = Range{top, top + strip_rows}.within({0, page_.pixels.height()});
    std::vector<float> values(strip.size() * width, floor_db);
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
      const QRect& rect = picture_rows_[index].rect;
      const Range own = strip.within({rect.top(), rect.bottom() + 1});
      if (own.empty()) continue;
      api::copy_values(pictures_[index], {own.begin - rect.top(), own.end - rect.top()},
                       &values[(own.begin - top) * width + std::int64_t{rect.left()} * depth], width);
    }
    output.append(values.data(), values.size() * sizeof(float));
  }
}

void Figure::write(FigureFormat format, OutputFile& output, const std::string& command,
                   const std::stop_token& stop) const {
  if (format == FigureFormat::npy) return write_npy(output);
  if (format == FigureFormat::png) {
    PngWriter png(output, page_.pixels, page_.dpi, command);
    const int rows = strip_pixels / page_.pixels.width();
    for (int top = 0; top < page_.pixels.height(); top += rows) {
      throw_if_stopped(stop);
      png.append(strip(top, std::min(rows, page_.pixels.height() - top)));
    }
    return;
  }
  write_page(page_, format, "Spectrogram", scene_.title, output, [this](QPainter& painter) { paint_vectors(painter); });
}

void write_page(const Page& page, FigureFormat format, const char* kind, const std::string& title, OutputFile& output,
                const std::function<void(QPainter&)>& paint) {
  const auto paint_on = [&](QPaintDevice& device) {
    QPainter painter(&device);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    paint(painter);
  };
  if (format == FigureFormat::png) {
    QImage image(page.pixels, QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    paint_on(image);
    return PngWriter(output, page.pixels, page.dpi, "").append(image);
  }

  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (format == FigureFormat::svg) {
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(page.pixels);
    svg.setViewBox(QRect({}, page.pixels));
    svg.setResolution(qRound(page.dpi));
    svg.setTitle(kind);
    svg.setDescription("Made with Hopscope");
    paint_on(svg);
  } else {
    QPdfWriter pdf(&buffer);
    pdf.setResolution(qRound(page.dpi));
    pdf.setPageSize(QPageSize(QSizeF(page.pixels) / qRound(page.dpi), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setTitle(display_text(title));
    pdf.setCreator("Hopscope");
    paint_on(pdf);
  }
  output.append(buffer.data().constData(), buffer.data().size());
}

}  // namespace hopscope
