#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <unordered_map>

#include "engine/base/limits.hpp"
#include "engine/labels/elan.hpp"

namespace hopscope {
namespace {

struct Span {
  double start_s = 0;
  double end_s = 0;
};

class EafReader {
 public:
  EafReader(pugi::xml_node document, std::string file_name) : document_(document), file_name_(std::move(file_name)) {
    read_time_slots();
    for (const pugi::xml_node tier : document.children("TIER")) {
      for (const pugi::xml_node annotation : tier.children("ANNOTATION")) {
        const pugi::xml_node own = annotation.first_child();
        annotations_.emplace(own.attribute("ANNOTATION_ID").value(), own);
        if (!own.attribute("ANNOTATION_REF").empty()) siblings_of(own).push_back(own);
      }
    }
    if (std::ssize(annotations_) > limits::max_table_labels)
      fail(fmt::format("the limit of {} labels is passed", limits::max_table_labels));
  }

  LabelSet read() {
    LabelSet set{.extra_columns = {tier_column}};
    for (const pugi::xml_node tier : document_.children("TIER")) share_out_unaligned(tier);
    for (const pugi::xml_node tier : document_.children("TIER")) {
      const std::string name = tier.attribute("TIER_ID").value();
      set.tiers.push_back({.key = name, .name = name});
      for (const pugi::xml_node annotation : tier.children("ANNOTATION")) {
        const Span span = span_of(annotation.first_child(), 0);
        set.labels.push_back({.start_s = span.start_s,
                              .end_s = std::max(span.start_s, span.end_s),
                              .text = annotation.first_child().child_value("ANNOTATION_VALUE"),
                              .extra = {{tier_column, name}}});
      }
    }
    return set;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw FileError("read", file_name_, cause); }

  /// Times count from an origin within the media, and the sound's is the one that matters.
  void read_time_slots() {
    const pugi::xml_node header = document_.child("HEADER");
    if (std::string_view(header.attribute("TIME_UNITS").as_string("milliseconds")) != "milliseconds")
      fail("its times are not in milliseconds");
    pugi::xml_node media = header.child("MEDIA_DESCRIPTOR");
    for (const pugi::xml_node other : header.children("MEDIA_DESCRIPTOR")) {
      if (!std::string_view(other.attribute("MIME_TYPE").value()).starts_with("audio")) continue;
      media = other;
      break;
    }

    const double origin_ms = to_number(media.attribute("TIME_ORIGIN").value()).value_or(0);
    for (const pugi::xml_node slot : document_.child("TIME_ORDER").children("TIME_SLOT")) {
      if (const auto ms = to_number(slot.attribute("TIME_VALUE").value()))
        slots_s_[slot.attribute("TIME_SLOT_ID").value()] = (origin_ms + *ms) / 1000;
    }
  }

  /// Slots without a time lie between annotations that follow one another, and part the time around them evenly.
  void share_out_unaligned(pugi::xml_node tier) {
    std::unordered_map<std::string_view, std::string_view> next_slot;
    for (const pugi::xml_node annotation : tier.children("ANNOTATION"))
      next_slot.emplace(annotation.first_child().attribute("TIME_SLOT_REF1").value(),
                        annotation.first_child().attribute("TIME_SLOT_REF2").value());

    for (const auto& [first, second] : next_slot) {
      if (!slots_s_.contains(first)) continue;
      std::vector<std::string_view> unaligned;
      std::string_view last = second;
      for (; !slots_s_.contains(last) && next_slot.contains(last) && unaligned.size() < next_slot.size();
           last = next_slot.at(last))
        unaligned.push_back(last);
      for (std::size_t index = 0; index < unaligned.size() && slots_s_.contains(last); ++index) {
        const double share = static_cast<double>(index + 1) / static_cast<double>(unaligned.size() + 1);
        slots_s_[unaligned[index]] = std::lerp(slots_s_.at(first), slots_s_.at(last), share);
      }
    }
  }

  /// Those of its tier that refer to the same annotation.
  std::vector<pugi::xml_node>& siblings_of(pugi::xml_node annotation) {
    return siblings_[{annotation.parent().parent(), annotation.attribute("ANNOTATION_REF").value()}];
  }

  Span span_of(pugi::xml_node annotation, int depth) {
    const std::string_view id = annotation.attribute("ANNOTATION_ID").value();
    if (annotation.attribute("ANNOTATION_REF").empty()) {
      const auto start = slots_s_.find(annotation.attribute("TIME_SLOT_REF1").value());
      const auto end = slots_s_.find(annotation.attribute("TIME_SLOT_REF2").value());
      if (start == slots_s_.end() || end == slots_s_.end()) fail(fmt::format("the annotation '{}' has no time", id));
      return {start->second, end->second};
    }

    // Several that refer to one annotation, as words do to a sentence, share its time evenly.
    constexpr int deepest = 64;
    const auto parent = annotations_.find(annotation.attribute("ANNOTATION_REF").value());
    if (parent == annotations_.end() || depth > deepest)
      fail(fmt::format("the annotation '{}' refers to one that is missing", id));
    const Span whole = span_of(parent->second, depth + 1);
    const std::vector<pugi::xml_node>& siblings = siblings_of(annotation);
    const auto place = static_cast<double>(std::ranges::find(siblings, annotation) - siblings.begin());
    const auto count = static_cast<double>(siblings.size());
    return {std::lerp(whole.start_s, whole.end_s, place / count),
            std::lerp(whole.start_s, whole.end_s, (place + 1) / count)};
  }

  pugi::xml_node document_;
  std::string file_name_;
  std::unordered_map<std::string_view, double> slots_s_;
  std::unordered_map<std::string_view, pugi::xml_node> annotations_;
  std::map<std::pair<pugi::xml_node, std::string_view>, std::vector<pugi::xml_node>> siblings_;
};

}  // namespace

bool is_eaf(std::string_view text) {
  constexpr std::size_t head_bytes = 4096;
  return trim(text).starts_with('<') &&
         text.substr(0, head_bytes).find("<ANNOTATION_DOCUMENT") != std::string_view::npos;
}

LabelSet parse_eaf(std::string_view utf8, const std::string& file_name) {
  pugi::xml_document xml;
  if (const auto result = xml.load_buffer(utf8.data(), utf8.size(), pugi::parse_default, pugi::encoding_utf8);
      !result) {
    const auto line = 1 + std::ranges::count(utf8.substr(0, result.offset), '\n');
    throw FileError("read", file_name,
                    fmt::format("on line {}, its XML is damaged ({})", line, to_lower(result.description())));
  }
  return EafReader(xml.child("ANNOTATION_DOCUMENT"), file_name).read();
}

}  // namespace hopscope
