// Reads any bytes as a jax.export artifact. What it accepts must lie within the file and the
// limits.
#include <vector>

#include "hlo/formats/file_kinds.h"
#include "hlo/formats/jax_export.h"
#include "tools/fuzz/support.h"

namespace picohlo::fuzz {
namespace {

// It reads every byte, for the sanitizer to see.
void Touch(std::string_view text) {
  static volatile size_t sink;
  sink = sink + std::hash<std::string_view>()(std::string(text));
}

void Check(List<ExportedArray> arrays) {
  for (const ExportedArray& array : arrays) {
    Touch(array.path);
    for (const std::string_view size : array.sizes) Touch(size);
    if (array.path.empty() || array.path.size() > kMaxKeyPathBytes ||
        !array.path.ends_with(array.inner_path) || !array.shape.is_array() ||
        array.sizes.size() > array.shape.rank()) {
      Report("an array is not as promised: " + std::string(array.path));
    }
  }
}

void Fuzz(std::string_view bytes) {
  static std::vector<std::byte> memory(size_t{256} << 10);
  Arena arena(memory);
  KindOfFile(bytes);
  const StatusOr<JaxExport> exported = ReadJaxExport(bytes, arena);
  if (!Accepted(exported.status())) return;
  Touch(exported->module);
  for (const std::string_view platform : exported->platforms) Touch(platform);
  if (exported->platforms.empty()) Report("there is no platform");
  Check(exported->arguments);
  Check(exported->results);
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  picohlo::fuzz::Fuzz(picohlo::fuzz::AsText(data, size));
  return 0;
}
