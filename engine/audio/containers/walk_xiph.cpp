// FLAC and Ogg.

#include <ogg/ogg.h>

#include "engine/audio/containers/chunks.hpp"
#include "engine/audio/metadata/wav_metadata.hpp"

namespace hopscope {
namespace {

/// Frontier Labs' recorders give their start among the comments. Converters put an AudioMoth's words under any key.
void read_flac_comments(std::string_view block, FileInfo& info) {
  std::size_t at = 8 + little_endian(block, 0, 4);  // Past the vendor and the count.
  for (; at + 4 <= block.size(); at += 4 + little_endian(block, at, 4)) {
    const auto comment = block.substr(at + 4, little_endian(block, at, 4));
    const auto value = comment.substr(comment.find('=') + 1);
    if (value.find("by AudioMoth") != std::string_view::npos) info.add_tag("comment", value);

    constexpr std::string_view key = "recordingstart=";
    if (to_lower(comment.substr(0, key.size())) != key) continue;
    auto time = StartTime::parse(comment.substr(key.size()));
    if (time) time->source = TimeSource::flac;
    info.offer_start(time);
  }
}

/// The comments, and any WAV chunks that the encoder was told to keep.
void read_flac_metadata(const Source& source, int rate_hz, Layout& layout) {
  FileInfo& info = layout.info;
  constexpr int application_block = 2;
  constexpr int comment_block = 4;
  constexpr std::int64_t most_bytes = 4 << 20;
  WavMetadata kept_chunks(std::max(1, rate_hz), info);
  std::int64_t at = source.range.begin + 4;
  for (int count = 0; count < most_chunks; ++count) {
    const std::string header = source.bytes(at, 4);
    if (header.size() < 4) break;
    const int kind = header[0] & 0x7F;
    const auto size = static_cast<std::int64_t>(big_endian(header, 1, 3));
    if (kind == application_block || kind == comment_block) {
      const std::string block = source.bytes(at + 4, std::min(size, most_bytes));
      if (kind == comment_block) read_flac_comments(block, info);
      if (block.starts_with("riff") && block.size() > 12) kept_chunks.read(block.substr(4, 4), block.substr(12));
      if (block.starts_with("riffharp") && block.size() > 12) layout.harp_chunk = block.substr(12);
    }
    if (big_endian(header, 0, 1) >= 0x80) break;
    at += 4 + size;
  }
  kept_chunks.finish();
}

struct OggPage {
  Range bytes;
  bool begins_stream = false;
  bool ends_stream = false;
  int serial = 0;
  long number = 0;
  std::int64_t granule = 0;  ///< The position at its last whole packet; -1 without one.
  bool is_opus_header = false;
};

/// Gives the pages whose checksums hold.
class OggPages {
 public:
  explicit OggPages(const Source& source) : source_(source), read_to_(source.range.begin), at_(read_to_) {
    ogg_sync_init(&sync_);
  }
  OggPages(const OggPages&) = delete;
  OggPages& operator=(const OggPages&) = delete;
  ~OggPages() { ogg_sync_clear(&sync_); }

  std::optional<OggPage> next() {
    for (ogg_page page{};;) {
      const long bytes = ogg_sync_pageseek(&sync_, &page);
      at_ += std::abs(bytes);
      if (bytes == 0 && !read_more()) return std::nullopt;
      if (bytes <= 0) continue;
      const std::string_view body(reinterpret_cast<const char*>(page.body), page.body_len);
      return OggPage{
          .bytes = {at_ - bytes, at_},
          .begins_stream = ogg_page_bos(&page) != 0,
          .ends_stream = ogg_page_eos(&page) != 0,
          .serial = ogg_page_serialno(&page),
          .number = ogg_page_pageno(&page),
          .granule = static_cast<std::int64_t>(little_endian({reinterpret_cast<const char*>(page.header), 14}, 6, 8)),
          .is_opus_header = body.starts_with("OpusHead")};
    }
  }

 private:
  bool read_more() {
    const std::string bytes = source_.bytes(read_to_, 1 << 16);
    if (bytes.empty()) return false;
    char* const buffer = ogg_sync_buffer(&sync_, std::ssize(bytes));
    if (buffer == nullptr) throw std::bad_alloc();
    bytes.copy(buffer, bytes.size());
    ogg_sync_wrote(&sync_, std::ssize(bytes));
    read_to_ += std::ssize(bytes);
    return true;
  }

  const Source& source_;
  ogg_sync_state sync_{};
  std::int64_t read_to_;
  std::int64_t at_;
};

/// libsndfile reads only the first stream of a chain, and closes up what is lost. So each stream becomes a file of its
/// own, and so does each part of one that follows lost pages, with the stream's headers in front.
class OggSplitter {
 public:
  explicit OggSplitter(const Source& source) : source_(source) {}

  void add(const OggPage& page) {
    const bool starts_link = !last_ || (page.begins_stream && !last_->begins_stream);
    if (starts_link) {
      first_ = page;
      headers_ = page.bytes;
      granule_ = 0;
      is_multiplexed_ = false;
      layout_.streams.push_back({source_.file, "", {page.bytes}});
    }
    is_multiplexed_ = is_multiplexed_ || page.serial != first_.serial;

    const bool follows_loss = !starts_link && !is_multiplexed_ && page.number != last_->number + 1;
    if (follows_loss) layout_.info.warn("Part of the file is damaged, and shows as a gap.");
    if (follows_loss && page.granule != 0 && layout_.streams.size() < most_chunks) {
      layout_.resumptions[layout_.streams.size()] = {.from_granule = granule_,
                                                     .granules_per_s = first_.is_opus_header ? 48000 : 0};
      layout_.streams.push_back({source_.file, "", {headers_, page.bytes}});
    }

    layout_.streams.back().ranges.back().end = page.bytes.end;
    if (page.granule == 0 && granule_ == 0) headers_.end = page.bytes.end;
    granule_ = std::max(granule_, page.granule);
    if (const auto found = layout_.resumptions.find(layout_.streams.size() - 1); found != layout_.resumptions.end())
      found->second.to_granule = granule_;
    last_ = page;
  }

  Layout finish() {
    if (!last_) source_.refuse(header_cut);
    if (!last_->ends_stream) layout_.info.warn("The file is truncated: its last page is missing or cut short.");
    return std::move(layout_);
  }

 private:
  const Source& source_;
  Layout layout_{{"Ogg"}};
  OggPage first_;  ///< Of the present link of the chain, like the three below.
  Range headers_;
  std::int64_t granule_ = 0;
  bool is_multiplexed_ = false;
  std::optional<OggPage> last_;
};

}  // namespace

Layout walk_flac(const Source& source) {
  constexpr int header_bytes = 42;  // The magic and STREAMINFO.
  constexpr std::uint64_t length_mask = (std::uint64_t{1} << 36) - 1;
  const auto header = source.bytes(source.range.begin, header_bytes);
  if (header.size() < header_bytes) source.refuse(header_cut);
  Layout layout{.info = {"FLAC"},
                .streams = {{source.file, header, {{source.range.begin + header_bytes, source.range.end}}}},
                .claimed_frames = static_cast<std::int64_t>(big_endian(header, 21, 5) & length_mask),
                .is_flac = true,
                .valid_bits = static_cast<int>(big_endian(header, 20, 2) >> 4 & 31) + 1};
  read_flac_metadata(source, static_cast<int>(big_endian(header, 18, 3) >> 4), layout);
  return layout;
}

Layout walk_ogg(const Source& source) {
  OggPages pages(source);
  OggSplitter splitter(source);
  while (const auto page = pages.next()) splitter.add(*page);
  return splitter.finish();
}

}  // namespace hopscope
