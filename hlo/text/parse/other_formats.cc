#include "hlo/text/parse/other_formats.h"

#include <cstdint>
#include <initializer_list>

#include "hlo/text/characters.h"

namespace picohlo {
namespace {

constexpr std::string_view kBytecodeMagic = "ML\xefR";

bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() && std::string_view(text.data(), prefix.size()) == prefix;
}

bool IsUtf16(std::string_view bytes) {
  if (StartsWith(bytes, "\xff\xfe") || StartsWith(bytes, "\xfe\xff")) return true;
  if (bytes.size() < 4) return false;
  const bool even = bytes[0] == '\0' && bytes[2] == '\0' && bytes[1] != '\0';
  const bool odd = bytes[1] == '\0' && bytes[3] == '\0' && bytes[0] != '\0' && bytes[2] != '\0';
  return even || odd;
}

bool IsBinary(std::string_view bytes) {
  constexpr size_t kSampleBytes = 256;
  for (size_t i = 0; i < bytes.size() && i < kSampleBytes; ++i) {
    if (static_cast<uint8_t>(bytes[i]) < ' ' && !IsSpace(bytes[i])) return true;
  }
  return false;
}

std::string_view SkipLeadingComments(std::string_view text) {
  bool in_comment = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    in_comment = StartsWith(text, "//") || (in_comment && text[0] != '\n');
    if (!in_comment && !IsSpace(text[0])) break;
  }
  return text;
}

bool StartsWithAny(std::string_view text, std::initializer_list<const char*> prefixes) {
  for (const char* prefix : prefixes) {
    if (StartsWith(text, prefix)) return true;
  }
  return false;
}

// A FlatBuffer, which begins with the small offset of its root table, with bytecode in it.
bool IsExportArtifact(std::string_view bytes) {
  if (bytes.size() < 8 || bytes[1] != '\0' || bytes[2] != '\0' || bytes[3] != '\0') return false;
  return bytes.find(kBytecodeMagic) != std::string_view::npos;
}

}  // namespace

#define PICOHLO_NOT_TEXT ", not HLO or StableHLO text. "

const char* DescribeOtherFormat(std::string_view bytes) {
  if (IsExportArtifact(bytes)) {
    return "this is a serialized jax.export artifact" PICOHLO_NOT_TEXT "Read it with ParseModule()";
  }
  if (IsUtf16(bytes)) return "this text is UTF-16: save it as UTF-8";
  if (StartsWith(bytes, kBytecodeMagic)) {
    return "this is MLIR bytecode, not HLO text: read it with ImportStableHlo()";
  }
  if (StartsWith(bytes, "PK\3\4")) return "this is a zip or .npz archive, not HLO text";
  if (IsBinary(bytes)) {
    // The tag of field 1, which is a module's name or an HloProto's module.
    if (bytes[0] == '\n') {
      return "this looks like an HLO proto, a serialized protocol buffer" PICOHLO_NOT_TEXT
             "In Python: from jaxlib.xla_client import XlaComputation; "
             "text = XlaComputation(data).as_hlo_text(print_large_constants=True)";
    }
    return "this is binary data" PICOHLO_NOT_TEXT "In JAX: text = jax.jit(f).lower(...).as_text()";
  }
  const std::string_view text = SkipLeadingComments(bytes);
  if (StartsWithAny(text, {"module @", "module {", "module attributes", "func.func", "#loc",
                           "\"builtin.module\"", "\"func.func\""})) {
    return "this is StableHLO or other MLIR text, not HLO text: read it with ImportStableHlo()";
  }
  if (StartsWithAny(text, {"name:", "hlo_module {"})) {
    return "this is a protocol buffer in text format" PICOHLO_NOT_TEXT
           "In JAX: text = jax.jit(f).lower(...).as_text()";
  }
  return nullptr;
}

}  // namespace picohlo
