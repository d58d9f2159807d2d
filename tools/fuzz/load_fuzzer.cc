// Loads a stored file, and describes what it loaded. It mends the checksums first, since a fuzzer
// would never get past them, and falls back to the source if the image is foreign. It runs nothing:
// the parameters of steps are trusted.
#include <cstring>
#include <new>
#include <vector>

#include "interp/lapack/lapack.h"
#include "interp/runtime/file_format.h"
#include "picohlo.hpp"
#include "tools/fuzz/support.h"

namespace picohlo::fuzz {
namespace {

void MendChecksums(std::span<std::byte> file) {
  if (file.size() < sizeof(FileHeader)) return;
  auto& header = *reinterpret_cast<FileHeader*>(file.data());
  const std::span<std::byte> rest = file.subspan(sizeof(header));
  if (header.weights_bytes <= rest.size() &&
      header.tables_bytes <= rest.size() - header.weights_bytes) {
    header.weights_checksum = Checksum(rest.data(), header.weights_bytes);
    header.tables_checksum = Checksum(rest.data() + header.weights_bytes, header.tables_bytes);
  }
  header.header_checksum = HeaderChecksum(header);
}

// Reads every byte that the program describes, so that ASan sees any that lie outside the file.
void Describe(const Program& program) {
  char text[256];
  std::vector<InputArray> inputs(program.inputs().size());
  for (const List<ArrayInfo> arrays : {program.inputs(), program.outputs()}) {
    for (const ArrayInfo& array : arrays) {
      TextWriter(text, sizeof(text)) << array.shape << array.name;
      if (array.shape.is_bounded() && array.shape.byte_size() < 0) Report("a negative size");
    }
  }
  for (int i = 0; i < program.outputs().size(); ++i)
    Accepted(program.OutputDims(i, inputs).status());
  for (const StepInfo& step : program.step_infos()) {
    TextWriter(text, sizeof(text)) << step.kernel << step.source;
  }
  for (const BufferInfo& buffer : program.buffer_infos())
    TextWriter(text, sizeof(text)) << buffer.bytes;
}

void Test(std::span<std::byte> file) {
  static std::byte bytes[2][1 << 21];
  MendChecksums(file);
  for (const std::string_view entry : {"", "main", "other"}) {
    Arena scratch(bytes[0]);
    Arena persistent(bytes[1]);
    const LoadOptions options = {entry, LapackCustomCalls(), true, true};
    const StatusOr<LoadedProgram> loaded = Load(file, options, scratch, persistent);
    if (Accepted(loaded.status())) return Describe(*loaded->program);
  }
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::align_val_t kAlignment{picohlo::kDataAlignment};
  auto* copy = static_cast<std::byte*>(operator new(size, kAlignment));
  if (size > 0) std::memcpy(copy, data, size);
  picohlo::fuzz::Test({copy, size});
  operator delete(copy, kAlignment);
  return 0;
}
