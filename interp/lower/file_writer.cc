#include "interp/lower/file_writer.h"

#include <algorithm>
#include <cstring>

namespace picohlo {

FileWriter::FileWriter(std::span<std::byte> file, int entry_count, Arena& arena)
    : file_(file),
      weights_(file.subspan(std::min(file.size(), sizeof(FileHeader)))),
      arena_(arena),
      tables_(arena),
      contents_(arena) {
  ImageRef<FileTables> start;
  if (FileTables* root = tables_.New(start)) entries_ = tables_.NewList(root->entries, entry_count);
}

StatusOr<std::byte*> FileWriter::Room(uint64_t bytes, size_t alignment) {
  const size_t gap = (0 - used_) & (alignment - 1);
  if (bytes + gap > weights_.size() - used_ || weights_.empty()) {
    return ResourceExhausted(arena_, "the file has room for ", file_.size(),
                             " bytes, but at least ", sizeof(FileHeader) + used_ + gap + bytes,
                             " are needed");
  }
  std::memset(weights_.data() + used_, 0, gap + static_cast<size_t>(bytes));
  return weights_.data() + used_ + gap;
}

StatusOr<const std::byte*> FileWriter::Add(int64_t bytes, size_t alignment,
                                           FunctionRef<void(std::byte*)> fill) {
  PICOHLO_ASSIGN_OR_RETURN(std::byte* const fresh, Room(bytes, alignment));
  fill(fresh);
  const auto size = static_cast<size_t>(bytes);
  const uint64_t hash = HashCombine(size, Checksum(fresh, size));
  const auto* found = contents_.Find(hash, [&](std::span<const std::byte> earlier) {
    return earlier.size() == size && (earlier.data() - start()) % alignment == 0 &&
           std::memcmp(earlier.data(), fresh, size) == 0;
  });
  if (found != nullptr) return found->data();
  if (!contents_.Insert(hash, {fresh, size})) return arena_.status();
  used_ = fresh - start() + size;
  return fresh;
}

StatusOr<size_t> FileWriter::Finish() {
  PICOHLO_RETURN_IF_ERROR(arena_.status());
  PICOHLO_ASSIGN_OR_RETURN(std::byte* const tables, Room(tables_.bytes(), kDataAlignment));
  tables_.WriteTo(tables);
  const auto weights_bytes = static_cast<size_t>(tables - start());
  FileHeader header = {.release = kRelease,
                       .image_fingerprint = kImageFingerprint,
                       .weights_bytes = weights_bytes,
                       .tables_bytes = tables_.bytes(),
                       .weights_checksum = Checksum(start(), weights_bytes),
                       .tables_checksum = Checksum(tables, tables_.bytes())};
  header.header_checksum = HeaderChecksum(header);
  std::memcpy(file_.data(), &header, sizeof(header));
  return sizeof(header) + weights_bytes + tables_.bytes();
}

}  // namespace picohlo
