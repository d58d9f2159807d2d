#include "tools/files/write_file.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace picohlo {
namespace {

namespace fs = std::filesystem;

class WriteFileTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(folder_);
    fs::create_directory(folder_);
    std::ofstream(old_) << "old";
  }

  // The error's text. `then` is called while the file is open.
  std::string Write(const fs::path& path, std::string_view text, Status (*then)() = OkStatus) {
    const auto produce = [&](AppendBytes append) {
      append(text);
      return then();
    };
    const Status status = WriteFile(path, produce, arena_);
    return status.ok() ? "" : status.message();
  }

  static std::string Read(const fs::path& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  }

  void ExpectOnlyTheOldFile() const {
    EXPECT_EQ(Read(old_), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  }

  const fs::path folder_ = testing::TempDir() + "files";
  const fs::path old_ = folder_ / "old";
  std::byte memory_[1024] = {};
  Arena arena_{memory_};
};

TEST_F(WriteFileTest, KeepsAnOldModeAndGivesANewFileTheUsualOne) {
  const fs::perms usual = fs::status(old_).permissions();
  for (const int mode : {0600, 0666, 0750}) {
    fs::permissions(old_, fs::perms(mode));
    EXPECT_EQ(Write(old_, "new"), "");
    EXPECT_EQ(fs::status(old_).permissions(), fs::perms(mode));
  }
  EXPECT_EQ(Read(old_), "new");
  const fs::path longest = folder_ / std::string(255, 'n');
  EXPECT_EQ(Write(longest, "new"), "");
  EXPECT_EQ(fs::status(longest).permissions(), usual);
}

TEST_F(WriteFileTest, FollowsChainsOfLinksEvenIfTheyDangle) {
  fs::create_directory(folder_ / "sub");
  for (const std::string name : {"old", "absent"}) {
    fs::create_symlink("../" + name, folder_ / "sub" / name);
    const fs::path link = folder_ / (name + ".link");
    fs::create_symlink("sub/" + name, link);
    EXPECT_EQ(Write(link, "new"), "");
    EXPECT_EQ(Read(folder_ / name), "new");
    EXPECT_TRUE(fs::is_symlink(link) && fs::is_symlink(folder_ / "sub" / name));
  }
  fs::create_symlink("ring", folder_ / "ring");
  EXPECT_EQ(Write(folder_ / "ring", "new"), "cannot write it: Too many levels of symbolic links");
}

TEST_F(WriteFileTest, WritesToADescriptorWhereItStands) {
  const int descriptor = open(old_.c_str(), O_WRONLY | O_APPEND);
  EXPECT_EQ(Write("/dev/fd/" + std::to_string(descriptor), "er"), "");
  EXPECT_EQ(write(descriptor, "!", 1), 1);
  close(descriptor);
  EXPECT_EQ(Read(old_), "older!");
}

TEST_F(WriteFileTest, WritesToANamedPipe) {
  const fs::path pipe = folder_ / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  EXPECT_EQ(Write(pipe, "new"), "");
  char text[8] = {};
  EXPECT_EQ(read(reader, text, sizeof(text)), 3);
  close(reader);
  EXPECT_STREQ(text, "new");
}

TEST_F(WriteFileTest, NoRoomOrAnErrorLeavesTheOldFile) {
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small = {100, limit.rlim_max};
  // The first fails when it is closed, and the second while it is written.
  for (const size_t bytes : {200, 200'000}) {
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = Write(old_, std::string(bytes, 'x'));
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_EQ(error, "cannot write it: File too large");
  }
  EXPECT_EQ(Write(old_, "new", [] { return Status(StatusCode::kInternal, "broken"); }), "broken");
  EXPECT_EQ(Write(folder_, "new"), "cannot write it: Is a directory");
  ExpectOnlyTheOldFile();
}

template <int kSignal>
Status Raise() {
  std::raise(kSignal);
  return OkStatus();
}

TEST_F(WriteFileTest, ASignalLeavesNoPartialFile) {
  std::signal(SIGINT, SIG_DFL);
  EXPECT_EXIT(Write(old_, "new", Raise<SIGINT>), testing::KilledBySignal(SIGINT), "");
  EXPECT_EXIT(Write(folder_ / "new", "new", Raise<SIGTERM>), testing::KilledBySignal(SIGTERM), "");
  ExpectOnlyTheOldFile();

  std::signal(SIGHUP, SIG_IGN);
  EXPECT_EQ(Write(old_, "new", Raise<SIGHUP>), "");
  EXPECT_EQ(Read(old_), "new");
}

}  // namespace
}  // namespace picohlo
