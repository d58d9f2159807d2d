// Runs the command as a user does, in a folder of the test's own.
#ifndef PICOHLO_TOOLS_CLI_TESTS_COMMAND_FIXTURE_H_
#define PICOHLO_TOOLS_CLI_TESTS_COMMAND_FIXTURE_H_

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <zip.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tools/npz/npz_writer.h"

namespace picohlo {

namespace fs = std::filesystem;

inline constexpr char kSubtract[] = R"(HloModule subtract
ENTRY main {
  left.1 = f32[2] parameter(0)
  right.1 = f32[2] parameter(1)
  unused = f32[2] negate(left.1)
  ROOT difference = f32[2] subtract(left.1, right.1)
})";

inline constexpr char kDigits[] = "digits/module.hlo --weights digits/weights.npz ";

struct Outcome {
  int status = 0;
  std::string out;
  std::string error;
};

inline testing::AssertionResult Has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

inline double JsonNumber(const std::string& json, const std::string& key) {
  const std::string start = '"' + key + "\":";
  return Has(json, start) ? std::stod(json.substr(json.find(start) + start.size())) : -1;
}

class CommandTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(folder_);
    fs::create_directory(folder_);
    fs::create_symlink(fs::absolute("testdata/digits"), folder_ / "digits");
    Write("subtract.hlo", kSubtract);
    Save("both.npz", {Floats({5, 7}), Floats({1, 2.5})});
  }

  // Paths are relative to the test's folder, as they are to the user's under `bazel run`.
  Outcome Picohlo(const std::string& words) const {
    const std::string line = "BUILD_WORKING_DIRECTORY=" + Path("") + " tools/picohlo " + words +
                             " >" + Path("out") + " 2>" + Path("error");
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), Read("out"), Read("error")};
  }

  std::string Output(const std::string& words) const {
    const Outcome outcome = Picohlo(words);
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return outcome.out;
  }

  std::string Error(const std::string& words) const {
    const Outcome outcome = Picohlo(words);
    EXPECT_EQ(outcome.status, 1) << outcome.error;
    return outcome.error;
  }

  std::string Path(const std::string& name) const { return folder_ / name; }
  void Write(const std::string& name, const char* text) const { std::ofstream(Path(name)) << text; }
  std::string Read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(Path(name)).rdbuf()).str();
  }

  Literal Floats(List<float> values) {
    return {*Shape::Array(arena_, ElementType::kF32, {values.size()}), arena_.Copy(values).data()};
  }

  void Save(const std::string& name, List<Literal> arrays, List<const char*> keywords = {}) {
    ASSERT_TRUE(WriteNpz(Path(name), arrays, arena_).ok());
    zip_t* archive = zip_open(Path(name).c_str(), 0, nullptr);
    for (int i = 0; i < keywords.size(); ++i) zip_file_rename(archive, i, keywords[i], 0);
    ASSERT_EQ(zip_close(archive), 0);
  }

  const fs::path folder_ = testing::TempDir() + "command";
  std::vector<std::byte> memory_ = std::vector<std::byte>(1 << 18);
  Arena arena_{memory_};
};

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_CLI_TESTS_COMMAND_FIXTURE_H_
