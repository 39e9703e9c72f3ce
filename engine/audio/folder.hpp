#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "engine/base/errors.hpp"

namespace hopscope {

/// Of every format that can be opened, in lower case and without the dot.
std::span<const std::string_view> recording_extensions();
/// It has one of those, and is not hidden.
bool has_recording_name(std::string_view path);

/// The recordings in a folder and below it, in the order of their paths. The name decides, since notes, tables and
/// figures lie beside them. Links to folders are followed, and no folder is listed twice. Trash and
/// backups are left out. A folder that cannot be read, or the lack of any
/// recording, adds a sentence to `problems`. Throws Cancelled.
std::vector<std::filesystem::path> recordings_in(const std::filesystem::path& folder, Warnings& problems,
                                                 const std::stop_token& stop = {});

}  // namespace hopscope
