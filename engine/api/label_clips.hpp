#pragma once

#include <set>

#include "engine/api/clips.hpp"
#include "engine/labels/label_list.hpp"

/// Each label as a recording of its own.
namespace hopscope::api {

/// Gives each clip a path of its own, from a pattern in which these stand for something:
/// {label}, {start} in seconds, {file} without its extension, and {time} as in 20240601_050000.
class ClipNames {
 public:
  /// Without an extension, clips get the usual one. Throws UsageError for any other word in braces.
  explicit ClipNames(std::string pattern, std::filesystem::path folder = {});
  /// With a folder for each name.
  static ClipNames in_folder(std::filesystem::path folder) {
    return ClipNames("{label}/{file}_{start}", std::move(folder));
  }

  /// A label's text never adds a folder or leaves one. A path that has been given before gets "-2", "-3" and so on.
  std::filesystem::path next(const Input& input, const Label& label, bool is_for_iq);

 private:
  std::string pattern_;
  std::filesystem::path folder_;
  std::set<std::string> taken_;  ///< In lower case, since many disks tell no case apart.
};

struct ClipChoice {
  std::vector<Channel> channels;
  std::optional<Band> band = std::nullopt;  ///< In place of each label's own.
  double pad_s = 0;                         ///< Before and after each.
  std::optional<Demodulation> demodulation = std::nullopt;
};

struct LabelClip {
  std::shared_ptr<const Label> label;
  std::filesystem::path path;
};
/// In the labels' order.
std::vector<LabelClip> plan_clips(const Input& input, const LabelList& labels, const ClipChoice& choice,
                                  ClipNames& names);

/// Makes the folders too. Returns a sentence for each label that has no samples. Throws FileError or Cancelled.
Warnings save_clips(const Input& input, const std::vector<LabelClip>& clips, const ClipChoice& choice,
                    const std::stop_token& stop, const Progress& progress);

}  // namespace hopscope::api
