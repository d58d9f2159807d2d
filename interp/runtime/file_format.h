// The layout of a stored file. docs/stored_programs.md describes it.
//
//   header (64 bytes) | weights | tables: the entries, each with its image and perhaps its source
//
// What is in this header never changes within a version of the format, so that every later release
// can find the sources. The layout of an image may change at any time, with its fingerprint.
#ifndef PICOHLO_INTERP_RUNTIME_FILE_FORMAT_H_
#define PICOHLO_INTERP_RUNTIME_FILE_FORMAT_H_

#include <cstddef>
#include <cstdint>

#include "interp/runtime/image_parts.h"

namespace picohlo {

// The bytes 89 'P' 'H' 'L' 'O' CR LF 1A. They are no text, and a transfer as text damages them.
inline constexpr uint64_t kFileMagic = 0x1a0a0d4f4c485089;
inline constexpr uint32_t kFileVersion = 1;
inline constexpr int kMaxEntries = 1024;

struct FileHeader {
  // The first two fields keep their places in every version.
  uint64_t magic = kFileMagic;
  uint32_t version = kFileVersion;
  // It covers the rest of the header.
  uint32_t header_checksum = 0;

  // The PICOHLO_VERSION and the kImageFingerprint of the library that wrote the images.
  uint32_t release = 0;
  uint32_t image_fingerprint = 0;
  // It is a multiple of 64. The weights are the images' constants and the sources' weights.
  uint64_t weights_bytes = 0;
  uint32_t tables_bytes = 0;
  uint32_t weights_checksum = 0;
  uint32_t tables_checksum = 0;
  Padding<20> padding;
};
static_assert(sizeof(FileHeader) == 64);

struct FileEntry {
  ImageText name;
  ImageList<std::byte> image;
  // It is empty in a stripped file. Only the compiler reads it.
  ImageRef<void> source;
};

// The start of the tables, from which their offsets count.
struct FileTables {
  ImageList<FileEntry> entries;
};

// XXH32, with a seed of 0.
uint32_t Checksum(const void* data, size_t bytes);

inline uint32_t HeaderChecksum(const FileHeader& header) {
  constexpr size_t kStart = offsetof(FileHeader, release);
  return Checksum(reinterpret_cast<const std::byte*>(&header) + kStart, sizeof(header) - kStart);
}

// These tell the images that this library makes and runs from those of any other build.
extern const uint32_t kImageFingerprint;
extern const uint32_t kRelease;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_FILE_FORMAT_H_
