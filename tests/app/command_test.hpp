#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "engine/platform/process.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"
#include "tests/support/wav.hpp"
#include "ui/figure/figure_command.hpp"

namespace hopscope::test {

/// Runs the real program through a shell, in a scratch folder and without a display. HOPSCOPE_TESTED_FOLDER names the
/// folder of another `hopscope` than this build's.
class CommandTest : public testing::Test {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };
  struct Array {
    std::string shape;
    std::vector<float> values;
  };

  Outcome shell(const std::string& line) const {
    const std::string chosen = environment_variable("HOPSCOPE_TESTED_FOLDER");
    const std::string programs = chosen.empty() ? program_path().parent_path().string() : chosen;
    const int status =
        std::system(("cd " + scratch.folder().string() + " && unset DISPLAY WAYLAND_DISPLAY && export PATH=" +
                     shell_quoted(programs) + ":$PATH XDG_CONFIG_HOME=" + streams.folder().string() +
                     " XDG_CACHE_HOME=" + streams.folder().string() + " XDG_DATA_HOME=" + streams.folder().string() +
                     " && (" + line + ") >" + (streams / "out").string() + " 2>" + (streams / "err").string())
                        .c_str());
    return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
  }
  std::string succeed(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
    return outcome.out;
  }
  nlohmann::json json(const std::string& line) const { return nlohmann::json::parse(succeed(line)); }
  /// One sentence that holds `words`.
  void expect_error(const std::string& line, int status, const std::string& words) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_THAT(outcome.err, testing::HasSubstr(words)) << line;
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << line << '\n' << outcome.err;
  }
  Array array(const std::string& name) const {
    const auto bytes = scratch.read(name);
    const auto start = 10 + little_endian(bytes, 8, 2);
    Array result{bytes.substr(bytes.find('('), bytes.find(')') + 1 - bytes.find('(')),
                 std::vector<float>((bytes.size() - start) / 4)};
    std::memcpy(result.values.data(), &bytes[start], bytes.size() - start);
    return result;
  }
  QImage image(const std::string& name) const { return QImage(QString::fromStdString((scratch / name).string())); }
  void tone_file(const std::string& name, double seconds = 1) const {
    scratch.write(name, wav16(samples_of(signal_of(sine(3000, -6, seconds)))));
  }

  Scratch scratch;
  Scratch streams;
};

}  // namespace hopscope::test
