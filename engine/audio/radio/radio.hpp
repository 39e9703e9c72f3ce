#pragma once

#include "engine/audio/containers/layout.hpp"
#include "engine/audio/input.hpp"

/// Recordings from radios. Each is read as real channels, of which each two then become one complex channel.
namespace hopscope::radio {

class UnknownRate : public FileError {
 public:
  UnknownRate(std::string_view file, std::string_view cause, bool is_iq = true)
      : FileError("open", file, cause, FileFault::unknown_rate), is_iq_(is_iq) {}
  bool is_iq() const { return is_iq_; }

 private:
  bool is_iq_;
};

/// For SigMF, for IQ that has no header and is known by its name, for SDRangel's .sdriq and for a complex NumPy array.
/// Nothing for any other file. Throws UnknownRate, FileError or Cancelled.
std::optional<Layout> layout_of(const Source& source, const InputSpec& spec);

/// By the user's word, the file's header, or its name. Throws FileError where that leaves doubt, and UsageError where
/// the user's word cannot be true.
bool is_iq(const InputSpec& spec, const FileInfo& info, int channels, double rate_hz);
/// False where the user and the name rule it out, for a file whose header does not say.
bool may_be_iq(const InputSpec& spec);

/// Makes an input that was read as real channels complex, if it is IQ, and drops the notes that are not for its kind.
/// Throws as is_iq does.
void settle(Input& input);

/// Metadata for the input: its own, or some that names its file, or some that only describes it.
std::string sigmf_meta_of(const Input& input);

}  // namespace hopscope::radio
