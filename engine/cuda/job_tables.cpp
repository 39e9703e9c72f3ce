#include "engine/cuda/job_tables.hpp"

namespace hopscope::cuda {

const JobTables::Entry& JobTables::entry_for(const Key& key, const std::function<void(Entry&)>& fill) {
  constexpr std::size_t most_entries = 8;
  auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end()) {
    // The oldest gives its memory, since freeing it would wait for the device.
    if (entries_.size() < most_entries) entries_.emplace_back();
    found = std::prev(entries_.end());
    found->key = {};
    fill(*found);
    found->key = key;
  }
  entries_.splice(entries_.begin(), entries_, found);
  return entries_.front();
}

const float* JobTables::tapers(const std::shared_ptr<const Tapers>& tapers, const FftPath& path, bool is_for_int16) {
  const auto fill = [&](Entry& entry) {
    std::vector<float> weights = path.arrange(*tapers);
    if (is_for_int16) {
      for (float& weight : weights) weight /= 32768;
    }
    load_table(weights, entry.weights, stream_);
  };
  return entry_for({tapers, &path, is_for_int16 ? 1 : 0}, fill).weights.as<float>();
}

DeviceBands JobTables::bands(const std::shared_ptr<const FilterBank>& bank, int chunk_bins) {
  const auto fill = [&](Entry& entry) {
    const auto chunk_count = static_cast<int>(ceil_div(std::ssize(bank->rises), chunk_bins));
    std::vector<BandChunk> chunks(chunk_count);
    std::vector<float> rises(chunk_count * ceil_div(chunk_bins, 4) * 4);
    std::vector<int> piece_at{0};  // For each bin, and for the end.
    for (int bin = 0; bin < chunk_count * chunk_bins; ++bin) {
      const int chunk = bin / chunk_bins;
      const int place = bin % chunk_bins;
      if (place == 0) chunks[chunk].first_piece = piece_at.back();
      if (bin < std::ssize(bank->rises)) rises[(place / 4 * chunk_count + chunk) * 4 + place % 4] = bank->rises[bin];
      const bool ends_piece = place == chunk_bins - 1 || std::ranges::binary_search(bank->first_bins, bin + 1);
      if (ends_piece) chunks[chunk].last_bins |= 1U << place;
      piece_at.push_back(piece_at.back() + (ends_piece ? 1 : 0));
    }

    std::vector<BandPieces> bands;
    bands.reserve(bank->bands());
    const auto first_piece_of = [&](int slope) { return piece_at[bank->first_bins[slope]]; };
    for (int band = 0; band < bank->bands(); ++band)
      bands.push_back({first_piece_of(band), first_piece_of(band + 1), first_piece_of(band + 2), bank->gains[band]});
    entry.bank = {.bands = load_table(bands, entry.bands, stream_),
                  .chunks = load_table(chunks, entry.chunks, stream_),
                  .rises = reinterpret_cast<const float4*>(load_table(rises, entry.weights, stream_)),
                  .chunk_count = chunk_count,
                  .piece_count = piece_at.back()};
  };
  return entry_for({bank, nullptr, chunk_bins}, fill).bank;
}

}  // namespace hopscope::cuda
