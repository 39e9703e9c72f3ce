#pragma once

#include "engine/audio/containers/layout.hpp"

/// What receivers add to a WAV file.
namespace hopscope::radio {

/// The auxi chunk, in SpectraVue's binary form or as SDR Console's XML.
void read_auxi(std::string_view body, FileInfo& info);

/// A KiwiSDR writes a data chunk for each block of samples, after a kiwi chunk with its GPS time.
struct KiwiBlocks {
  std::vector<Range> bytes;
  std::vector<double> week_s;  ///< For each block; NaN without a fix.
  std::int64_t end = 0;

  /// From the header of the first kiwi chunk on.
  static KiwiBlocks read(const Source& source, std::int64_t at);
  /// Marks the file as a receiver's, and places the blocks that the network has lost as gaps.
  void describe(const PcmFormat& format, FileInfo& info) const;
};

}  // namespace hopscope::radio
