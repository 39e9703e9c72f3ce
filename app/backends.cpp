#include "app/commands.hpp"
#include "app/core/command_line.hpp"
#include "app/core/json.hpp"
#include "engine/backend/cuda_module.hpp"
#include "engine/base/errors.hpp"
#include "engine/cpu/cpu_backend.hpp"

namespace hopscope {

int run_backends(const Words& words) {
  CommandLine line("hopscope backends [--json]", "Say which back ends can run here, and why not the rest.");
  line.option("json", nullptr, "Print a JSON list, with an object for each back end");
  if (!line.parse(words)) return 0;
  if (!line.operands().empty())
    throw UsageError(fmt::format("'backends' takes no input, but got '{}'.", line.operands().front()));
  Json rows = Json::array();
  rows.push_back(
      {{"name", "cpu"}, {"usable", true}, {"device", make_cpu_backend()->facts().description}, {"reason", nullptr}});
  try {
    const auto device = load_cuda_backend()->facts().description;
    rows.push_back({{"name", "cuda"}, {"usable", true}, {"device", device}, {"reason", nullptr}});
  } catch (const BackendError& error) {
    rows.push_back({{"name", "cuda"}, {"usable", false}, {"device", nullptr}, {"reason", error.what()}});
  }
  if (line.has("json")) {
    print_json(rows);
    return 0;
  }
  for (const auto& row : rows) {
    const bool usable = row["usable"].get<bool>();
    fmt::print("{}: {} ({})\n", row["name"].get<std::string>(), usable ? "usable" : "not usable",
               row[usable ? "device" : "reason"].get<std::string>());
  }
  return 0;
}

}  // namespace hopscope
