#include <fmt/core.h>
#include <QAbstractTextDocumentLayout>
#include <QTextEdit>

#include "engine/dsp/format.hpp"
#include "ui/features/files/file_feature.hpp"
#include "ui/figure/ink.hpp"
#include "ui/widgets/panel.hpp"
#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace {

std::string centers_text(const Recording& iq) {
  if (iq.tunings().empty()) return format_frequency(iq.frequencies().center_hz, 1);
  return fmt::format("{} frequencies in turn", iq.tunings().size());
}

class PropertiesPanel final : public Panel {
 public:
  explicit PropertiesPanel(FileModels& models) : models_(models) {
    text_->setReadOnly(true);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text_->setFocusPolicy(Qt::StrongFocus);
    text_->viewport()->setAutoFillBackground(false);
    text_->document()->setDocumentMargin(0);
    text_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);  // The sidebar scrolls instead.
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](QSizeF size) { text_->setFixedHeight(qCeil(size.height()) + gap_px); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(margin_px, 0, margin_px, margin_px);
    layout->addWidget(text_);
    change_->setObjectName(overrides_button_name);
    layout->addWidget(change_);
    models.workspace.on_change(Aspect::input | Aspect::arrangement, this, [this] { invalidate(); });
  }

 private:
  void changeEvent(QEvent* event) override {
    if (event->type() != QEvent::PaletteChange) return;
    shown_.reset();
    invalidate();
  }
  void refresh() override {
    const auto input = models_.state().side().input;
    if (input && std::exchange(shown_, input).lock() == input) return;
    change_->setText(overrides_title(input.get()) + "…");
    if (!input) return text_->clear();
    QString html;
    // Each value follows its name and wraps, even inside a word, so a narrow panel cuts nothing off.
    const auto add = [&](const std::string& name, const std::string& value) {
      html += QString("<p style='margin:0 0 4px 12px; text-indent:-12px'><span style='color:%1'>%2</span>&nbsp; %3</p>")
                  .arg(palette().color(QPalette::PlaceholderText).name(), display_text(name).toHtmlEscaped(),
                       display_text(value).toHtmlEscaped());
    };
    const Recording& recording = *input->recording;
    const FileInfo& info = input->info;
    add("Name", input->spec.name());
    add("Format", info.format + ", " + info.encoding);
    add("Sample rate", fmt::format("{:.10g} Hz", recording.rate_hz()));
    if (recording.is_complex()) add("IQ, centred on", centers_text(recording));
    if (info.time_base.expansion != 1) add("Time expansion", fmt::format("{} times, undone", info.time_base.expansion));
    if (info.audio_tracks > 1)
      add("Audio track",
          fmt::format("{} of {}", input->spec.overrides_in_force().audio_track.value_or(1), info.audio_tracks));
    add("Channels", std::to_string(recording.channels()));
    for (int number = 0; const ChannelTitle& title : recording.titles()) {
      if (++number; !title.text().empty()) add(fmt::format("Channel {}", number), title.text());
    }
    add("Frames", std::to_string(recording.length()));
    const double duration_s = recording.duration_s();
    add("Duration", duration_s < 0.1 ? format_duration(duration_s) : format_minutes(duration_s, 3));
    if (const SharedGaps gaps = recording.gaps(); !gaps->empty()) {
      const double missing_s = static_cast<double>(gaps->samples()) / recording.rate_hz();
      add("Gaps", fmt::format("{}, {} in all", gaps->all().size(), format_duration(missing_s)));
    }
    add("Start time", info.start ? fmt::format("{}{}, from {}", info.start->text(), info.start->offset_text(),
                                               words_for(info.start->source))
                                 : "not known");
    if (info.start && info.start->day && info.stated_start && info.stated_start->day) {
      const double corrected_s = info.start->seconds_since(*info.stated_start);
      if (corrected_s != 0) add("Clock corrected by", fmt::format("{:+} s", corrected_s));
    }
    if (recording.calibrations() != nullptr) {
      add("Calibration", "differs from file to file");
    } else if (const SharedCalibration& calibration = input->spec.calibration) {
      add("Calibration", fmt::format("full scale is {:.2f} {}{}", calibration->offset_db, calibration->unit(),
                                     calibration->response.points.empty() ? "" : ", with a frequency response"));
    }
    for (const auto& tag : info.tags) add(tag.name, tag.value);
    for (const auto& field : info.guano) add("GUANO " + field.name, field.value);
    for (const auto& sentence : info.warnings) add("Warning", sentence);
    text_->setHtml(html);
  }

  FileModels& models_;
  QTextEdit* text_ = described(new QTextEdit, tr("Properties"), tr("What the file says about itself"));
  QPushButton* change_ = button(overrides_title(nullptr) + "…", tr("Correct or complete what the file says"), [] {});
  std::weak_ptr<const Input> shown_;
};

}  // namespace

Panel* make_properties_panel(FileModels& models) { return new PropertiesPanel(models); }

}  // namespace hopscope
