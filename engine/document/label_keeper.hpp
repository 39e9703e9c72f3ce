#pragma once

#include <filesystem>

#include "engine/base/errors.hpp"
#include "engine/base/progress.hpp"
#include "engine/labels/label_list.hpp"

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
    std::filesystem::path home;  ///< As in LabelPlaces. It changes if the recording is renamed.
    std::size_t conflicts = 0;
    Warnings warnings;  ///< None is given twice.
  };

  virtual ~LabelKeeper() = default;

  /// Saves the difference between `saved`, an earlier result, and `edited`; and returns all that is stored, others'
  /// edits included. Throws Cancelled, or FileError where there are edits and no place for them.
  virtual Synced sync(const LabelList& saved, const LabelList& edited, const std::stop_token& stop = {},
                      const Progress& progress = {}) = 0;

  /// Whether a sync without edits might bring something new. It costs a few stats.
  virtual bool may_have_news() const = 0;
};

}  // namespace hopscope
