#pragma once

#include <filesystem>

namespace hopscope::test {

/// An empty value removes it.
void set_variable(const char* name, const std::filesystem::path& value);

/// Of this thread. It needs Linux.
int own_niceness();

/// On Windows it ends the test as skipped.
void need_linux(const char* for_what);

}  // namespace hopscope::test
