#include "tools/cli/support/read_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "hlo/base/limits.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {

std::string ReadFile(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Failure(StatusCode::kNotFound, path, std::strerror(errno));
  std::string text;
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof(block), file.get())) {
    if (text.size() + count > kMaxTextBytes) {
      throw Failure(StatusCode::kResourceExhausted, path, "longer than ", kMaxTextBytes, " bytes");
    }
    text.append(block, count);
  }
  if (std::ferror(file.get()) != 0) {
    throw Failure(StatusCode::kInvalidArgument, path, std::strerror(errno));
  }
  return text;
}

}  // namespace picohlo::cli
