#pragma once

#include "engine/labels/exchange.hpp"
#include "engine/search/batches.hpp"
#include "engine/timeline/places.hpp"

namespace hopscope {

/// The matches of many inputs, as a table of labels. It keeps no input open.
class HitTable {
 public:
  /// With a limit, only that many of the best are kept.
  explicit HitTable(std::optional<std::size_t> limit = std::nullopt) : limit_(limit) {}

  /// `names` has one for each match's `example`.
  void add(const Input& input, std::span<const Match> matches, const std::vector<std::string>& names);
  void append(HitTable other);
  std::size_t size() const { return rows_.size(); }

  enum class Order { best_first, as_added };
  /// Throws UsageError for a format that cannot say which of several files a hit is in.
  std::string text(Order order, LabelFormat format, Warnings& warnings);

 private:
  struct Row {
    Match match;  ///< In its file's seconds.
    std::shared_ptr<const FilePlace> place;
    std::string name;
    std::string start_time;
    std::string utc_offset;
  };

  void keep_best(std::size_t slack);
  std::string csv() const;
  LabelSet labels() const;

  std::optional<std::size_t> limit_;
  std::vector<Row> rows_;
};

}  // namespace hopscope
