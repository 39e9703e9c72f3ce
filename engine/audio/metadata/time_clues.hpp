#pragma once

#include <filesystem>

#include "engine/audio/metadata/file_info.hpp"

/// Start times that are not in a field of their own. A wrong time is worse than none, so each gives nothing in doubt.
namespace hopscope {

std::optional<StartTime> time_in_name(const std::filesystem::path& path);
/// "Recorded at 05:00:00 01/06/2024 (UTC+1) by AudioMoth …", anywhere in the text.
std::optional<StartTime> time_in_audiomoth_comment(std::string_view comment);
/// The text of a SoundTrap's NAME.log.xml.
std::optional<StartTime> time_in_soundtrap_log(std::string_view xml);

/// Where a SoundTrap keeps the log of this recording.
std::filesystem::path soundtrap_log_of(const std::filesystem::path& recording);

/// Offers the info what its comments, a log beside the file, and the file's name say. The path may be empty.
void find_start_time(const std::filesystem::path& path, FileInfo& info);

}  // namespace hopscope
