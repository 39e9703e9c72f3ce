#include "tests/support/system.hpp"

#include <unistd.h>

#include <cstdlib>

namespace hopscope::test {

void set_variable(const char* name, const std::filesystem::path& value) {
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

int own_niceness() { return nice(0); }

void need_linux(const char* /*for_what*/) {}

}  // namespace hopscope::test
