// Reads the files that `picohlo compile` and CompileToFile() write.
#ifndef PICOHLO_INTERP_RUNTIME_STORED_FILE_H_
#define PICOHLO_INTERP_RUNTIME_STORED_FILE_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "hlo/base/arena.h"
#include "interp/runtime/file_format.h"
#include "interp/runtime/part_checker.h"

namespace picohlo {

// Whether the bytes start as a stored file does.
bool IsStoredFile(std::span<const std::byte> bytes);

// A view of a file whose header and tables have been checked. Errors are made in the arenas that
// the calls are given.
class StoredFile {
 public:
  // The bytes are aligned to 64, and may go on past the file's end. It reads no weight.
  static StatusOr<StoredFile> Open(std::span<const std::byte> bytes, Arena& arena);

  const FileHeader& header() const { return *header_; }
  size_t bytes() const { return sizeof(FileHeader) + weights().size() + header_->tables_bytes; }
  std::span<const std::byte> weights() const {
    return {reinterpret_cast<const std::byte*>(header_ + 1),
            static_cast<size_t>(header_->weights_bytes)};
  }
  PartChecker tables() const {
    return {weights().data() + weights().size(), header_->tables_bytes};
  }
  List<FileEntry> entries() const { return entries_; }

  Status VerifyWeights(Arena& arena) const;
  // An empty name stands for the only entry.
  StatusOr<const FileEntry*> Find(std::string_view name, Arena& arena) const;
  // The error is FAILED_PRECONDITION if another build of picohlo made the image.
  StatusOr<const Image*> ImageOf(const FileEntry& entry, Arena& arena) const;

 private:
  const FileHeader* header_ = nullptr;
  List<FileEntry> entries_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_STORED_FILE_H_
