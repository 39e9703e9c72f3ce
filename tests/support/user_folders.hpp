#pragma once

#include "tests/support/scratch.hpp"

namespace hopscope::test {

/// The data folder and the cache of a user who has never run Hopscope. They hold until others are put to use.
struct UserFolders : Scratch {
  UserFolders() { use(); }
  void use() const {
    setenv("XDG_DATA_HOME", folder().c_str(), 1);
    setenv("XDG_CACHE_HOME", (folder() / "cache").c_str(), 1);
  }
};

}  // namespace hopscope::test
