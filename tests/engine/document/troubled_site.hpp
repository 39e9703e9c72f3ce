#pragma once

#include <random>

#include "engine/keeping/side_files.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {

/// A folder of three recordings, and all that other programs and people may do to it.
class TroubledSite {
 public:
  static constexpr int recordings = 3;
  static constexpr double duration_s = 4;

  explicit TroubledSite(std::mt19937& random) : random_(random) {
    for (int index = 0; index < recordings; ++index) {
      inside_[index] = timed_name("SM4", 60 * index);
      keys_[index] = content_key_of(root_.write("site/" + inside_[index].string(), wav16(noise(400, index + 1), 100)));
      root_.write("other card/" + inside_[index].string(), wav16(noise(400, index + 11), 100));
    }
    for (const char* name : {"site/sorted", "outside"}) std::filesystem::create_directory(root_ / name);
  }
  TroubledSite(const TroubledSite&) = delete;
  TroubledSite& operator=(const TroubledSite&) = delete;
  ~TroubledSite() { set_writable(true); }

  /// Where it is now.
  std::filesystem::path folder() const { return root_ / (is_swapped_ ? "ejected" : name_); }
  std::filesystem::path path_of(int recording) const {
    return outside_ == recording ? root_ / "outside" / inside_.at(recording).filename()
                                 : folder() / inside_.at(recording);
  }
  int recording_with(std::uint64_t key) const {
    return static_cast<int>(std::ranges::find(keys_, key) - keys_.begin());
  }
  std::filesystem::path other_card() const { return root_ / "other card"; }

  /// Returns what it did.
  std::string make_trouble() {
    const int recording = static_cast<int>(random_() % recordings);
    switch (random_() % 8) {
      case 0: return move(recording, inside_.at(recording).parent_path(), false);
      case 1: return move(recording, random_() % 2 == 0 ? "sorted" : "", true);
      case 2: return step_out_or_back(outside_.value_or(recording));
      case 3: return rename_folder();
      case 4: return swap_cards();
      case 5: set_writable(!is_writable_); return is_writable_ ? "writable" : "read-only";
      default: return copy_ ? finish_copying() : start_copying(recording);
    }
  }

  void end_all_trouble() {
    set_writable(true);
    if (copy_) finish_copying();
    if (is_swapped_) swap_cards();
    if (outside_) step_out_or_back(*outside_);
  }

 private:
  void set_writable(bool is_writable) {
    using std::filesystem::perms;
    is_writable_ = is_writable;
    for (const auto& one : {folder(), folder() / "sorted"})
      std::filesystem::permissions(one, is_writable ? perms::owner_all : perms::owner_read | perms::owner_exec);
  }

  /// To a new name. A careful user takes along the side files, whatever they are still called.
  std::string move(int recording, const std::filesystem::path& subfolder, bool with_side_files) {
    if (!is_writable_ || outside_ == recording) return {};
    const std::filesystem::path from = path_of(recording);
    inside_.at(recording) =
        subfolder / timed_name("SM4", 60 * recording).insert(19, fmt::format("_take{}", ++renames_));
    std::filesystem::rename(from, path_of(recording));

    const auto listing = SideFileListing::of(from.parent_path());
    for (const std::string& name : with_side_files ? listing->strays : std::vector<std::string>()) {
      const auto owner = Owner::named_in(from.parent_path() / name);
      const bool is_its_own = name.starts_with(from.filename().string());
      if (!is_its_own && (!owner || owner->quick_key != keys_.at(recording))) continue;
      const std::string new_name =
          is_its_own ? path_of(recording).filename().string() + name.substr(name.find(".hopscope")) : name;
      std::filesystem::rename(from.parent_path() / name, path_of(recording).parent_path() / new_name);
    }
    return fmt::format("recording {} to {}{}", recording, inside_.at(recording).string(),
                       with_side_files ? ", with its files" : "");
  }

  std::string step_out_or_back(int recording) {
    if (!is_writable_) return {};
    const std::filesystem::path from = path_of(recording);
    outside_ = outside_ ? std::nullopt : std::optional(recording);
    std::filesystem::rename(from, path_of(recording));
    return fmt::format("recording {} {}", recording, outside_ ? "out" : "back");
  }

  std::string rename_folder() {
    if (is_swapped_) return {};
    const std::filesystem::path from = folder();
    name_ = fmt::format("site {}", ++renames_);
    std::filesystem::rename(from, folder());
    return "folder to " + name_;
  }

  /// Another card, whose files have the same names, takes the folder's place or gives it back.
  std::string swap_cards() {
    if (is_swapped_) std::filesystem::rename(root_ / name_, other_card());
    const std::filesystem::path from = folder();
    is_swapped_ = !is_swapped_;
    std::filesystem::rename(from, folder());
    if (is_swapped_) std::filesystem::rename(other_card(), root_ / name_);
    return is_swapped_ ? "other card" : "own card";
  }

  std::string start_copying(int recording) {
    const auto path = (random_() % 4 == 0 ? note_files : label_files).home_of(path_of(recording));
    if (!is_taken(path)) return {};
    const std::string bytes = File::open(path).read_all({});
    const std::size_t half = bytes.size() / 2;
    copy_.emplace(path, std::ios::binary) << bytes.substr(0, half) << std::flush;
    uncopied_ = bytes.substr(half);
    return "half of " + path.filename().string();
  }

  std::string finish_copying() {
    *copy_ << uncopied_;
    copy_.reset();
    return "the other half";
  }

  std::mt19937& random_;
  Scratch root_;
  std::string name_ = "site";
  std::array<std::filesystem::path, recordings> inside_;  ///< Below the folder.
  std::array<std::uint64_t, recordings> keys_{};
  std::optional<int> outside_;
  int renames_ = 0;
  bool is_writable_ = true;
  bool is_swapped_ = false;
  std::optional<std::ofstream> copy_;
  std::string uncopied_;
};

}  // namespace hopscope::test
