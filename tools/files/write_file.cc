#include "tools/files/write_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>
#include <vector>

namespace picohlo {
namespace {

namespace fs = std::filesystem;

// As in Linux.
constexpr int kMaxLinks = 40;

Status CannotWrite(int error, Arena& arena) {
  return arena.Fail(StatusCode::kFailedPrecondition, {"cannot write it: ", std::strerror(error)});
}

// A name beside the target, whose file is removed at the end of the scope or by a fatal signal.
class PartialFile {
 public:
  explicit PartialFile(const fs::path& folder)
      : path_(folder / (".picohlo-" + std::to_string(getpid()) + "-" +
                        std::to_string(std::random_device()()))) {
    current_path_ = path();
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) Handle(signal, RemoveAndEnd);
    // A limit on the size of files is then an error like a full disk.
    Handle(SIGXFSZ, SIG_IGN);
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    unlink(path());
    for (const auto& [signal, action] : previous_) sigaction(signal, &action, nullptr);
    current_path_ = nullptr;
  }

  const char* path() const { return path_.c_str(); }

 private:
  static void RemoveAndEnd(int signal) {
    if (const char* path = current_path_) unlink(path);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  // A signal that is ignored, as under nohup, stays so.
  void Handle(int signal, void (*handler)(int)) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) return;
    previous_.emplace_back(signal, action);
    std::signal(signal, handler);
  }

  static inline std::atomic<const char*> current_path_ = nullptr;
  const fs::path path_;
  std::vector<std::pair<int, struct sigaction>> previous_;
};

// The number of the descriptor that a path such as /dev/fd/1 names, or -1.
int DescriptorOf(const fs::path& path) {
  std::error_code error;
  int descriptor = -1;
  if (fs::equivalent(path.parent_path(), "/dev/fd", error)) {
    const std::string name = path.filename();
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
  }
  return descriptor;
}

// Unlike fs::canonical(), it follows a link whose target does not exist yet.
fs::path FollowLinks(fs::path path) {
  for (int i = 0; i < kMaxLinks && DescriptorOf(path) < 0; ++i) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / target;
  }
  return path;
}

// It takes the result of open() or dup(), and closes it.
Status WriteTo(int descriptor, FunctionRef<Status(AppendBytes)> produce, Arena& arena) {
  std::FILE* file = descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr;
  if (file == nullptr) return CannotWrite(errno, arena);
  int error = 0;
  const Status status = produce([&](std::string_view bytes) {
    if (error != 0 || bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) error = errno;
  });
  if (std::fclose(file) != 0 && error == 0) error = errno;
  return error != 0 ? CannotWrite(error, arena) : status;
}

// `old` is null if there is no file yet.
Status Replace(const fs::path& target, const struct stat* old,
               FunctionRef<Status(AppendBytes)> produce, Arena& arena) {
  const PartialFile partial(target.parent_path());
  const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  const int descriptor = open(partial.path(), flags, old != nullptr ? 0600 : 0666);
  if (descriptor >= 0 && old != nullptr) {
    // Only root may give a file away, and some file systems have no modes.
    [[maybe_unused]] const bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                                            fchown(descriptor, geteuid(), old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & ALLPERMS);
  }
  PICOHLO_RETURN_IF_ERROR(WriteTo(descriptor, produce, arena));
  return std::rename(partial.path(), target.c_str()) == 0 ? OkStatus() : CannotWrite(errno, arena);
}

}  // namespace

Status WriteFile(const std::string& path, FunctionRef<Status(AppendBytes)> produce, Arena& arena) {
  const fs::path target = FollowLinks(path);
  if (const int descriptor = DescriptorOf(target); descriptor >= 0) {
    // What has been printed comes first. Opening the path again would start at the file's first
    // byte.
    std::fflush(stdout);
    return WriteTo(dup(descriptor), produce, arena);
  }
  struct stat old = {};
  if (stat(path.c_str(), &old) != 0) {
    return errno == ENOENT ? Replace(target, nullptr, produce, arena) : CannotWrite(errno, arena);
  }
  if (!S_ISREG(old.st_mode))
    return WriteTo(open(path.c_str(), O_WRONLY | O_CLOEXEC), produce, arena);
  // Renaming alone would replace a file that is read-only.
  if (access(path.c_str(), W_OK) != 0) return CannotWrite(errno, arena);
  return Replace(target, &old, produce, arena);
}

}  // namespace picohlo
