#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/options.hpp"
#include "engine/base/errors.hpp"
#include "engine/listen/audition.hpp"

namespace hopscope {

int run_synth(const Words& words) {
  CommandLine line("hopscope synth SIGNAL -o OUT.wav", "Write a generated signal to a file.");
  line.output("A .wav file (32-bit float) or a .flac file (24-bit, for a signal within full scale)");
  add_signal_options(line);
  if (!line.parse(words)) return 0;
  const auto inputs = read_inputs(line);
  if (inputs.empty() || !inputs.front().synth)
    throw UsageError("'synth' needs a signal: --sine, --chirp, --noise or --clicks.");
  const auto signal = Signal::of(synthesise(*inputs.front().synth));
  save_excerpt({{signal}, {0, signal.length}, {}}, *line.get("output"), terminal().start_work());
  return 0;
}

}  // namespace hopscope
