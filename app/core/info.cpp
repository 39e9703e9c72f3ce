#include "app/core/console.hpp"
#include "app/core/json.hpp"
#include "app/core/options.hpp"
#include "app/core/output_names.hpp"
#include "app/core/table_commands.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/timeline/timeline.hpp"

namespace hopscope {
namespace {

Json to_object(const std::vector<FileInfo::Tag>& tags) {
  Json object = Json::object();
  for (const auto& tag : tags) {
    object[tag.name] = object.contains(tag.name) ? object[tag.name].get<std::string>() + '\n' + tag.value : tag.value;
  }
  return object;
}

/// A whole number stays one in the text, as scripts expect of a rate.
Json whole_if_possible(double value) { return value == std::floor(value) ? Json(std::llround(value)) : Json(value); }

Json gaps_of(const Recording& recording) {
  Json list = Json::array();
  const SharedGaps gaps = recording.gaps();
  for (const Range gap : gaps->all()) {
    if (gap.empty()) continue;
    list.push_back({{"start_s", static_cast<double>(gap.begin) / recording.rate_hz()},
                    {"end_s", static_cast<double>(gap.end) / recording.rate_hz()}});
  }
  return list;
}

Json centers_of(const Recording& retuned) {
  Json list = Json::array();
  for (const auto& tuning : retuned.tunings()) list.push_back(whole_if_possible(tuning->frequencies().center_hz));
  return list;
}

/// Null for each channel that has none.
Json of_each_channel(const Recording& recording, std::string ChannelTitle::*part) {
  Json list(recording.channels(), Json());
  for (std::size_t index = 0; index < recording.titles().size(); ++index) {
    if (const std::string& text = recording.titles()[index].*part; !text.empty()) list[index] = text;
  }
  return list;
}

}  // namespace

int run_info(const Words& words, Caller& caller) {
  CommandLine line("hopscope info INPUT [--json]", "Print what an input holds, and what was wrong with it.", caller);
  line.option("json", nullptr, "Print one JSON object");
  line.output("Write that object to a .json file instead", false);
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const auto stop = caller.start_work();
  const Input input = caller.open(read_one_input(line), stop);
  FileInfo info = input.info;
  find_all_gaps(*input.recording, stop);
  input.recording->faults().listen([&](const std::string& sentence) { info.warn(sentence); });
  const auto& start = info.start;
  Json fields{{"file", input.spec.synth ? input.spec.name() : input.spec.path.string()},
              {"format", info.format},
              {"encoding", info.encoding},
              {"sample_rate", whole_if_possible(input.recording->rate_hz())},
              {"channels", input.recording->channels()},
              {"complex", input.recording->is_complex()},
              {"center_hz",
               input.recording->is_complex() ? whole_if_possible(input.recording->frequencies().center_hz) : Json()},
              {"channel_names", of_each_channel(*input.recording, &ChannelTitle::name)},
              {"channel_units", of_each_channel(*input.recording, &ChannelTitle::unit)},
              {"frames", input.recording->length()},
              {"duration", input.recording->duration_s()},
              {"start_time", info.start ? Json(info.start_text()) : Json()},
              {"utc_offset", start && start->utc_offset_min ? Json(start->offset_text()) : Json()},
              {"start_time_source", start ? Json(name_of(start->source)) : Json()},
              {"time_expansion", whole_if_possible(info.time_base.expansion)},
              {"audio_tracks", info.audio_tracks},
              {"gaps", gaps_of(*input.recording)},
              {"tags", to_object(info.tags)},
              {"guano", to_object(info.guano)},
              {"warnings", info.warnings}};
  if (input.recording->is_measured() && !input.spec.timeline) fields["resampled"] = info.is_resampled;
  if (!input.recording->tunings().empty()) fields["centers_hz"] = centers_of(*input.recording);
  if (const Timeline* timeline = timeline_of(input)) {
    fields["files"] = timeline->segments().size();
    fields["recorded_s"] = static_cast<double>(timeline->length() - timeline->gaps()->samples()) / timeline->rate_hz();
  }
  if (const auto path = line.get("output")) {
    output_extension(line, {".json", ".txt"});
    refuse_overwriting(input, *path);
    OutputFile output(*path);
    output.append(json_text(fields));
    output.commit();
    return 0;
  }
  if (line.has("json")) {
    print_json(fields);
    return 0;
  }
  for (const auto& field : fields.items()) {
    if (field.value().is_null()) continue;
    for (const auto& item : field.value().items()) {
      if (item.value().is_null()) continue;
      const auto value = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
      fmt::print("{}\n", printable(fmt::format("{}{}: {}", field.key(),
                                               field.value().is_object() ? '.' + item.key() : "", value)));
    }
  }
  return 0;
}

}  // namespace hopscope
