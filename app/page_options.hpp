#pragma once

#include <QGuiApplication>

#include "app/core/command_line.hpp"
#include "ui/figure/export.hpp"

/// What the commands that make figures share.
namespace hopscope {

/// The page's size, theme and font, with --title and --caption.
void add_page_options(CommandLine& line);
Page read_page(const CommandLine& line);

/// Fonts need an application object, but no display.
std::unique_ptr<QGuiApplication> start_fonts();

}  // namespace hopscope
