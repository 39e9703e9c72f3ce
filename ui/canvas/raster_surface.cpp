#include "ui/canvas/surface.hpp"

namespace hopscope {
namespace {

class RasterSurface final : public QWidget, public Surface {
 public:
  RasterSurface(QWidget* parent, Client client) : QWidget(parent), client_(std::move(client)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
  }

  QWidget& widget() override { return *this; }
  void repaint() override { update(); }

  void draw(QPainter& painter, const std::vector<Placement>& placements, const Palette& palette) override {
    coloured_.resize(placements.size());
    for (std::size_t index = 0; index < placements.size(); ++index) {
      const Picture& picture = *placements[index].picture;
      if (picture.levels->host_data() == nullptr) continue;
      const DbRange& range = placements[index].range;
      Coloured& cached = coloured_[index];
      if (cached.levels.lock() != picture.levels || cached.range != range || cached.palette != &palette) {
        cached = {picture.levels, range, &palette, colourise(picture, range, palette)};
      }
      // Only the visible part is scaled, since a stretched picture can be millions of pixels wide.
      const QRectF& target = placements[index].target;
      const QRectF visible = target & placements[index].clip;
      const double across = cached.image.width() / target.width();
      const double down = cached.image.height() / target.height();
      painter.drawImage(visible, cached.image,
                        {(visible.x() - target.x()) * across, (visible.y() - target.y()) * down,
                         visible.width() * across, visible.height() * down});
    }
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
    client_.paint(painter);
  }

 private:
  struct Coloured {
    std::weak_ptr<const Buffer> levels;
    DbRange range;
    const Palette* palette = nullptr;
    QImage image;
  };

  Client client_;
  std::vector<Coloured> coloured_;
};

}  // namespace

std::unique_ptr<Surface> make_raster_surface(QWidget* parent, Surface::Client client) {
  return std::make_unique<RasterSurface>(parent, std::move(client));
}

}  // namespace hopscope
