#include "ui/widgets/save_dialogs.hpp"

#include "ui/widgets/widgets.hpp"

namespace hopscope {
namespace fs = std::filesystem;

void ask_sound_path(QWidget& window, const QString& suggestion, const std::function<void(const fs::path&)>& chosen) {
  const SaveFilters filters{{QObject::tr("WAV, 32-bit float"), "wav"}, {QObject::tr("FLAC, 24-bit"), "flac"}};
  ask_save_path(&window, QObject::tr("Save sound"), suggestion, filters,
                [chosen](const fs::path& path, int) { chosen(path); });
}

void ask_iq_path(QWidget& window, const QString& suggestion, const std::function<void(const fs::path&)>& chosen) {
  const SaveFilters filters{{QObject::tr("SigMF, two files"), "sigmf-meta"}, {QObject::tr("SigMF archive"), "sigmf"}};
  ask_save_path(&window, QObject::tr("Save IQ"), suggestion, filters,
                [chosen](const fs::path& path, int) { chosen(path); });
}

void ask_label_table_path(QWidget& window, const QString& suggestion,
                          const std::function<void(const fs::path&, LabelFormat)>& chosen) {
  // In the order of LabelFormat.
  const SaveFilters filters{{QObject::tr("Audacity labels"), "txt"},
                            {QObject::tr("Raven selection table"), "txt"},
                            {"CSV", "csv"},
                            {"TextGrid", "TextGrid"},
                            {QObject::tr("SigMF annotations"), "sigmf-meta"}};
  ask_save_path(&window, QObject::tr("Export labels"), suggestion, filters,
                [chosen](const fs::path& path, int filter) { chosen(path, static_cast<LabelFormat>(filter)); });
}

}  // namespace hopscope
