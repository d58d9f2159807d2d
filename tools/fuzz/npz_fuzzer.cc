// An input is a whole .npz file, or one .npy file, which is then put in a zip with the right
// checksum: a mutation would hardly ever get past that otherwise.
#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "tools/fuzz/support.h"
#include "tools/npz/npz_reader.h"

namespace picohlo::fuzz {
namespace {

std::string LittleEndian(size_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i, value >>= 8) text += static_cast<char>(value);
  return text;
}

uint32_t Crc32(std::string_view data) {
  uint32_t crc = ~0U;
  for (const char byte : data) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320U;
  }
  return ~crc;
}

std::string Zip(std::string_view member) {
  const std::string name = "arr_0.npy";
  const std::string size = LittleEndian(member.size(), 4);
  const std::string fields = LittleEndian(20, 10) + LittleEndian(Crc32(member), 4) + size + size +
                             LittleEndian(name.size(), 4);
  const std::string local = "PK\3\4" + fields + name + std::string(member);
  const std::string central = "PK\1\2" + LittleEndian(20, 2) + fields + LittleEndian(0, 14) + name;
  return local + central + "PK\5\6" + LittleEndian(0, 4) + LittleEndian(1, 2) + LittleEndian(1, 2) +
         LittleEndian(central.size(), 4) + LittleEndian(local.size(), 6);
}

// The path of a file in memory that has these bytes until the next call.
std::string Store(std::string_view bytes) {
  static const int kFile = memfd_create("npz", 0);
  if (ftruncate(kFile, 0) != 0 ||
      pwrite(kFile, bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size())) {
    Report("cannot write the input to a file");
  }
  return "/proc/self/fd/" + std::to_string(kFile);
}

void ReadAll(std::string_view input) {
  static std::byte bytes[1 << 18];
  Arena arena(bytes);
  NpzReader reader(arena);
  if (!Accepted(reader.Open(input.starts_with("PK") ? Store(input) : Store(Zip(input))))) return;
  for (const NpzEntry& entry : reader.entries()) {
    for (const ElementType type :
         {entry.header.shape.type(), ElementType::kS4, ElementType::kBf16}) {
      if (entry.header.Holds(type)) Accepted(reader.Read(entry, type).status());
    }
  }
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  picohlo::fuzz::ReadAll(picohlo::fuzz::AsText(data, size));
  return 0;
}
