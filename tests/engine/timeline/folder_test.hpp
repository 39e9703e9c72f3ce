#pragma once

#include <gmock/gmock.h>

#include "engine/opening/opening.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/user_folders.hpp"

namespace hopscope::test {

/// A folder to fill with recordings, and a cache of its own.
class Folder {
 public:
  static constexpr int rate_hz = 8000;

  std::filesystem::path add(double start_s, const std::vector<float>& samples) const {
    return files.write(timed_name("SM4", start_s), wav16(samples, rate_hz));
  }
  InputSpec spec() const {
    InputSpec spec = InputSpec::of({files.folder()});
    spec.timeline->cache = cache.folder();
    return spec;
  }
  Input open() const { return open_any(spec()); }

  Scratch files;
  UserFolders cache;
};

}  // namespace hopscope::test
