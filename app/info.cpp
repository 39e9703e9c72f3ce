#include "app/commands.hpp"
#include "app/console.hpp"
#include "app/json.hpp"
#include "app/options.hpp"

namespace hopscope {
namespace {

Json to_object(const std::vector<FileInfo::Tag>& tags) {
  Json object = Json::object();
  for (const auto& tag : tags) {
    object[tag.name] = object.contains(tag.name) ? object[tag.name].get<std::string>() + '\n' + tag.value : tag.value;
  }
  return object;
}

}  // namespace

int run_info(const Words& words) {
  CommandLine line("hopscope info INPUT [--json]", "Print what an input holds, and what was wrong with it.");
  line.option("json", nullptr, "Print one JSON object");
  add_input_options(line);
  if (!line.parse(words)) return 0;
  const Input input = open_and_warn(read_one_input(line), stop_on_interrupt());
  const FileInfo& info = input.info;
  const Json fields{{"file", input.spec.synth ? input.spec.name() : input.spec.path.string()},
                    {"format", info.format},
                    {"encoding", info.encoding},
                    {"sample_rate", input.recording->rate_hz()},
                    {"channels", input.recording->channels()},
                    {"frames", input.recording->length()},
                    {"duration", input.recording->duration_s()},
                    {"start_time", info.start ? Json(info.start_text()) : Json()},
                    {"tags", to_object(info.tags)},
                    {"guano", to_object(info.guano)},
                    {"warnings", info.warnings}};
  if (line.has("json")) {
    print_json(fields);
    return 0;
  }
  for (const auto& field : fields.items()) {
    if (field.value().is_null()) continue;
    for (const auto& item : field.value().items()) {
      const auto value = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
      fmt::print("{}\n", printable(fmt::format("{}{}: {}", field.key(),
                                               field.value().is_object() ? '.' + item.key() : "", value)));
    }
  }
  return 0;
}

}  // namespace hopscope
