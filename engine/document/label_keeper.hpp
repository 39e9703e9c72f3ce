#pragma once

#include <filesystem>

#include "engine/base/errors.hpp"
#include "engine/base/progress.hpp"
#include "engine/document/edit.hpp"

namespace hopscope {

/// Keeps an input's labels on disk, shared with any other windows and people. One thread at a time may use it.
class LabelKeeper {
 public:
  enum class Access {
    read_write,
    read_only,  ///< The files are read once, and edits then go nowhere.
  };

  struct Synced {
    LabelSnapshot labels;
    std::filesystem::path path;  ///< The file that holds them; empty while there is none, or there are many.

    std::size_t conflicts = 0;
    Warnings warnings;             ///< None is given twice.
    bool has_unread_file = false;  ///< So there may be more labels. A warning says why.
    /// Edits of files that have no place for them now, while other files' edits were stored; and why.
    Edit unsaved = {};
    std::string problem = {};
  };

  virtual ~LabelKeeper() = default;

  /// Saves the difference between `saved`, an earlier result, and `edited`; and returns all that is stored, others'
  /// edits included. Throws Cancelled, or FileError where there are edits and no place for them.
  virtual Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
                      const Progress& progress = {}) = 0;

  /// Whether a sync without edits might bring something new. It costs a few stats.
  virtual bool may_have_news() = 0;
};

}  // namespace hopscope
