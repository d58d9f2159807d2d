// Writes a stored file into the caller's bytes.
#ifndef PICOHLO_INTERP_LOWER_FILE_WRITER_H_
#define PICOHLO_INTERP_LOWER_FILE_WRITER_H_

#include <cstddef>
#include <span>

#include "hlo/base/hash_table.h"
#include "interp/lower/schedule/image_writer.h"
#include "interp/lower/schedule/options.h"
#include "interp/runtime/file_format.h"

namespace picohlo {

// Weights are packed straight into their place in the file. Those with equal contents are kept
// once, so entries share all that they can, with each other and with their sources.
class FileWriter final : public ConstantBlock {
 public:
  // The file is aligned to 64 bytes. The tables wait in `arena` until Finish().
  FileWriter(std::span<std::byte> file, int entry_count, Arena& arena);

  const std::byte* start() const override { return weights_.data(); }
  StatusOr<const std::byte*> Add(int64_t bytes, size_t alignment,
                                 FunctionRef<void(std::byte*)> fill) override;

  PartWriter& tables() { return tables_; }
  // The arena had room when this was made.
  FileEntry& entry(int index) { return entries_[index]; }

  // Gives the size of the file.
  StatusOr<size_t> Finish();

 private:
  // Adds zeros up to a multiple of `alignment`, and gives room for `bytes` after them, uncounted.
  StatusOr<std::byte*> Room(uint64_t bytes, size_t alignment);

  std::span<std::byte> file_;
  // All the room after the header.
  std::span<std::byte> weights_;
  size_t used_ = 0;
  Arena& arena_;
  PartWriter tables_;
  FileEntry* entries_ = nullptr;
  HashTable<std::span<const std::byte>> contents_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FILE_WRITER_H_
