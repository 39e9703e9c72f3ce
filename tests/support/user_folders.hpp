#pragma once

#include "tests/support/scratch.hpp"

namespace hopscope::test {

/// The data folder and the cache of a user who has never run Hopscope. They hold until others are put to use.
struct UserFolders : Scratch {
  UserFolders() { use(); }
  void use() const {
    set_variable("XDG_DATA_HOME", folder());
    set_variable("XDG_CACHE_HOME", folder() / "cache");
  }
};

}  // namespace hopscope::test
