#pragma once

#include <QWidget>

#include "engine/labels/exchange.hpp"

/// The questions for a file's name that the menus and the LeaveGuard have in common.
namespace hopscope {

void ask_sound_path(QWidget& window, const QString& suggestion,
                    const std::function<void(const std::filesystem::path&)>& chosen);
void ask_iq_path(QWidget& window, const QString& suggestion,
                 const std::function<void(const std::filesystem::path&)>& chosen);
void ask_label_table_path(QWidget& window, const QString& suggestion,
                          const std::function<void(const std::filesystem::path&, LabelFormat)>& chosen);

}  // namespace hopscope
