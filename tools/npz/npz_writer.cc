#include "tools/npz/npz_writer.h"

#include <unistd.h>
#include <zip.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include "tools/npz/npy.h"

namespace picohlo {
namespace {

namespace fs = std::filesystem;

// 1980-01-01, the earliest date of a zip file.
constexpr zip_uint16_t kDosEpoch = 1 << 5 | 1;

Status CannotWrite(const char* reason, Arena& arena) {
  return arena.Fail(StatusCode::kFailedPrecondition, {"cannot write it: ", reason});
}

// The header and the array are read when the archive is closed.
bool AddMember(zip_t* archive, int number, std::string& header, const Literal& array) {
  const zip_buffer_fragment_t parts[] = {
      {reinterpret_cast<zip_uint8_t*>(header.data()), header.size()},
      {reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(array.data())),
       static_cast<zip_uint64_t>(array.shape().byte_size())}};
  zip_source_t* source = zip_source_buffer_fragment(archive, parts, 2, /*freep=*/0);
  if (source == nullptr) return false;
  const std::string name = "arr_" + std::to_string(number) + ".npy";
  const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kDosEpoch, 0) == 0;
}

// libzip leaves an archive with no members empty, where NumPy needs its closing record.
std::string EmptyArchive() { return std::string("PK\x05\x06").append(18, '\0'); }

StatusOr<std::string_view> MakeArchive(List<Literal> arrays, Arena& arena) {
  if (arrays.empty()) return arena.CopyText(EmptyArchive());
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, /*freep=*/0, nullptr), zip_source_free);
  zip_t* archive = memory ? zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr) : nullptr;
  if (archive == nullptr) return ResourceExhausted(arena, "out of memory");
  zip_source_keep(memory.get());

  std::vector<std::string> headers(arrays.size());
  bool ok = true;
  for (int i = 0; ok && i < arrays.size(); ++i) {
    headers[i] = MakeNpyHeader(arrays[i].shape());
    ok = AddMember(archive, i, headers[i], arrays[i]);
  }
  if (!ok || zip_close(archive) != 0) {
    const Status status = CannotWrite(zip_strerror(archive), arena);
    zip_discard(archive);
    return status;
  }

  zip_stat_t stat;
  ok = zip_source_stat(memory.get(), &stat) == 0 && zip_source_open(memory.get()) == 0;
  char* bytes = ok ? static_cast<char*>(arena.Allocate(stat.size, 1)) : nullptr;
  if (bytes == nullptr || zip_source_read(memory.get(), bytes, stat.size) < 0) {
    return CannotWrite(zip_error_strerror(zip_source_error(memory.get())), arena);
  }
  return std::string_view(bytes, stat.size);
}

Status WriteFile(const fs::path& path, const char* mode, std::string_view bytes, Arena& arena) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return CannotWrite(std::strerror(errno), arena);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written) return CannotWrite(std::strerror(errno), arena);
  return OkStatus();
}

Status ReplaceFile(const fs::path& path, std::string_view bytes, Arena& arena) {
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    return WriteFile(path, "wb", bytes, arena);
  }
  // Through a symbolic link, it is the target that is replaced.
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return CannotWrite(error.message().c_str(), arena);
  const fs::path partial = target.string() + ".partial" + std::to_string(getpid());
  Status status = WriteFile(partial, "wbx", bytes, arena);
  if (status.ok() && std::rename(partial.c_str(), target.c_str()) != 0) {
    status = CannotWrite(std::strerror(errno), arena);
  }
  if (!status.ok()) fs::remove(partial, error);
  return status;
}

}  // namespace

Status WriteNpz(const std::string& path, List<Literal> arrays, Arena& arena) {
  TempArena temp(arena);
  PICOHLO_ASSIGN_OR_RETURN(const std::string_view bytes, MakeArchive(arrays, temp));
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return ReplaceFile(path, bytes, arena);
}

}  // namespace picohlo
