// Reads any bytes as a safetensors file. What it accepts must be JSON to another parser too, with
// the same names, and its arrays must tile the rest of the file.
#include <cstring>
#include <nlohmann/json.hpp>
#include <vector>

#include "hlo/formats/safetensors.h"
#include "tools/fuzz/support.h"

namespace picohlo::fuzz {
namespace {

constexpr size_t kLengthBytes = sizeof(uint64_t);

void Check(std::string_view file) {
  static std::vector<std::byte> memory(size_t{256} << 10);
  Arena arena(memory);
  const auto arrays = ReadSafetensors(std::as_bytes(std::span(file)), arena);
  if (!Accepted(arrays.status())) return;
  uint64_t length = 0;
  std::memcpy(&length, file.data(), kLengthBytes);
  nlohmann::json header;
  try {
    header = nlohmann::json::parse(file.substr(kLengthBytes, length));
  } catch (const nlohmann::json::out_of_range&) {
    // A number such as 1e999 is JSON, though no double holds it.
    return;
  }
  header.erase("__metadata__");
  if (header.size() != static_cast<size_t>(arrays->size())) Report("the counts differ");
  const char* next = file.data() + kLengthBytes + length;
  for (const NamedArray& array : *arrays) {
    const nlohmann::json& entry = header.at(std::string(array.name));
    if (array.data != next || entry.at("dtype") != SafetensorsName(array.type) ||
        entry.at("shape") != std::vector(array.dims.begin(), array.dims.end()) ||
        array.bytes * 8 != static_cast<size_t>(Product(array.dims) * BitWidth(array.type))) {
      Report("an array differs from its entry: " + entry.dump());
    }
    next += array.bytes;
  }
  if (next != file.data() + file.size()) Report("the arrays do not end with the file");
}

// Most changes to a header spoil its length, so each input is also tried with that mended.
void Fuzz(std::string_view bytes) {
  Check(bytes);
  const size_t end = bytes.rfind('}');
  if (end == std::string_view::npos || end < kLengthBytes) return;
  std::vector<char> mended(bytes.begin(), bytes.end());
  const uint64_t length = end + 1 - kLengthBytes;
  std::memcpy(mended.data(), &length, kLengthBytes);
  Check({mended.data(), mended.size()});
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  picohlo::fuzz::Fuzz(picohlo::fuzz::AsText(data, size));
  return 0;
}
