// A Cortex-M4 firmware for tools/ci/same_images.py, which puts a stored file in the board's
// external RAM, followed by its inputs, each at a multiple of 64 bytes. This compiles the file's
// source again and compares the bytes. Then it runs the file's own image, and prints a CRC of each
// output.
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hlo/base/vector.h"
#include "interp/lapack/lapack.h"
#include "interp/runtime/stored_file.h"
#include "picohlo.hpp"
#include "tools/board/board.h"

namespace picohlo {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr uintptr_t kExternalRam = 0x21000000;
constexpr size_t kHalfOfIt = 8 * kMebibyte;

std::byte scratch_bytes[3 * kMebibyte + kMebibyte / 2];

// It is zlib's, so that Python has it.
uint32_t Crc32(const OutputArray& array) {
  uint32_t crc = ~0U;
  for (size_t i = 0; i < array.bytes; ++i) {
    crc ^= static_cast<const uint8_t*>(array.data)[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 * 0xedb88320);
  }
  return ~crc;
}

Status Recompile(const StoredFile& file, std::span<std::byte> copy, Arena& scratch) {
  const std::span whole(reinterpret_cast<const std::byte*>(&file.header()), file.bytes());
  const LoadOptions options = {.custom_calls = LapackCustomCalls(), .describe_steps = true};
  PICOHLO_ASSIGN_OR_RETURN(const List<EntryPoint> entries, EntriesOf(whole, options, scratch));
  PICOHLO_ASSIGN_OR_RETURN(const size_t bytes, CompileToFile(entries, {}, scratch, copy));
  const bool is_same =
      bytes == file.bytes() && std::memcmp(copy.data(), &file.header(), bytes) == 0;
  board::Print(is_same ? "same bytes\n" : "other bytes\n");
  return OkStatus();
}

Status Run(std::span<const std::byte> given, size_t file_bytes, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(
      const Program* program,
      LoadImage(given, AllKernels(), {.custom_calls = LapackCustomCalls()}, arena));
  Vector<InputArray> inputs(arena);
  Vector<OutputArray> outputs(arena);
  int64_t end = file_bytes;
  for (const ArrayInfo& input : program->inputs()) {
    if (!input.shape.is_static()) return OkStatus();
    end = RoundUp(end, 64);
    inputs.push_back({given.data() + end, static_cast<size_t>(input.shape.byte_size())});
    end += input.shape.byte_size();
  }
  for (const ArrayInfo& output : program->outputs()) {
    if (!output.shape.is_static()) return OkStatus();
    const auto bytes = static_cast<size_t>(output.shape.byte_size());
    outputs.push_back({arena.Allocate(bytes, 16), bytes});
  }
  auto* workspace = static_cast<std::byte*>(arena.Allocate(program->workspace_bytes(), 1));
  PICOHLO_RETURN_IF_ERROR(arena.status());
  PICOHLO_RETURN_IF_ERROR(program->Run(inputs, outputs, {workspace, program->workspace_bytes()}));
  for (const OutputArray& output : outputs) board::Print("crc ", Crc32(output), '\n');
  return OkStatus();
}

Status Check() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::span given(reinterpret_cast<std::byte*>(kExternalRam), kHalfOfIt);
  const std::span spare(given.data() + kHalfOfIt, kHalfOfIt);
  Arena scratch(scratch_bytes);
  PICOHLO_ASSIGN_OR_RETURN(const StoredFile file, StoredFile::Open(given, scratch));
  PICOHLO_RETURN_IF_ERROR(Recompile(file, spare, scratch));
  Arena arena(spare);
  return Run(given, file.bytes(), arena);
}

}  // namespace

int board::Main() {
  const Status status = Check();
  Print(status.message(), '\n');
  return status.ok() ? 0 : 1;
}

}  // namespace picohlo
