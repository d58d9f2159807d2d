// Tells apart the files that people bring, and says what to do with one that cannot be used.
#ifndef PICOHLO_HLO_FORMATS_FILE_KINDS_H_
#define PICOHLO_HLO_FORMATS_FILE_KINDS_H_

#include <cstdint>
#include <string_view>

namespace picohlo {

enum class FileKind : uint8_t {
  // Text is among these.
  kUnknown,
  kBytecode,
  kJaxExport,
  kSafetensors,
  kZip,
  kPickledNpz,
  kNpy,
  kPickle,
  kMsgpack,
  kOrbax,
  kGguf,
  kOnnx,
  kTflite,
  kGitLfsPointer,
};

// It goes by the start of the file, so the file may still be malformed.
FileKind KindOfFile(std::string_view bytes);

// The error for such a file in the place of a module. It is null if a reader of modules should try.
const char* WhyNotAModule(FileKind kind);

// For bytes of an unknown kind that did not parse as HLO: what they are instead, or null if they
// look like text.
const char* WhyNotText(std::string_view bytes);

// The error for such a file in the place of a safetensors file.
const char* WhyNotArrays(FileKind kind);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_FILE_KINDS_H_
