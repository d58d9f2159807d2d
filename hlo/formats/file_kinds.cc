#include "hlo/formats/file_kinds.h"

#include <cstddef>
#include <cstring>

namespace picohlo {
namespace {

using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)

constexpr size_t kSampleBytes = 1024;

bool HasAt(std::string_view bytes, size_t at, std::string_view part) {
  if (bytes.size() < at) return false;
  bytes.remove_prefix(at);
  return bytes.starts_with(part);
}

bool IsIn(char character, int first, int last) {
  const int byte = static_cast<uint8_t>(character);
  return byte >= first && byte <= last;
}

bool IsUtf16(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return true;
  if (bytes.size() < 4) return false;
  const bool even = bytes[0] == '\0' && bytes[2] == '\0' && bytes[1] != '\0';
  const bool odd = bytes[1] == '\0' && bytes[3] == '\0' && bytes[0] != '\0';
  return even || odd;
}

bool IsBinary(std::string_view bytes) {
  for (size_t i = 0; i < bytes.size() && i < kSampleBytes / 4; ++i) {
    if (IsIn(bytes[i], 0, ' ' - 1) && !IsIn(bytes[i], '\t', '\r')) return true;
  }
  return false;
}

// A map whose first key is a string.
bool IsMsgpack(std::string_view bytes) {
  if (!IsIn(bytes[0], 0x81, 0x8f) && bytes[0] != '\xde') return false;
  const char key = bytes[bytes[0] == '\xde' ? 3 : 1];
  return IsIn(key, 0xa0, 0xbf) || key == '\xd9';
}

// A ModelProto starts with its small `ir_version`, and goes on with the tag of another field.
bool IsOnnx(std::string_view bytes) {
  return bytes[0] == '\x08' && IsIn(bytes[1], 1, 31) &&
         "\x12\x1a\x22\x28\x32\x3a\x42"sv.find(bytes[2]) != std::string_view::npos;
}

// An artifact has no identifier. It starts with the small offset of its root table, whose vtable
// has room for at least the fields up to the module's.
bool IsJaxExport(std::string_view bytes) {
  constexpr int kLeastVtableBytes = 32;
  const size_t root = static_cast<uint8_t>(bytes[0]);
  int32_t distance = 0;
  if (!HasAt(bytes, 1, "\0\0\0"sv) || root == 0 || root % sizeof(distance) != 0 ||
      bytes.size() < root + sizeof(distance)) {
    return false;
  }
  std::memcpy(&distance, bytes.data() + root, sizeof(distance));
  // It may share the vtable of its derivative, further on.
  if (distance < 0) return bytes.find("ML\xefR") != std::string_view::npos;
  if (distance < kLeastVtableBytes || static_cast<size_t>(distance) >= root) return false;
  const char* vtable = bytes.data() + root - distance;
  return static_cast<uint8_t>(vtable[0]) == distance && vtable[1] == '\0' && vtable[2] != '\0';
}

}  // namespace

FileKind KindOfFile(std::string_view bytes) {
  using enum FileKind;
  if (bytes.size() < 8) return kUnknown;
  if (bytes.starts_with("ML\xefR")) return kBytecode;
  if (bytes.starts_with("GGUF") && bytes[7] == '\0') return kGguf;
  if (HasAt(bytes, 4, "TFL3") && bytes[3] == '\0') return kTflite;
  if (HasAt(bytes, 4, "\0\0\0\0{"sv)) return kSafetensors;
  if (IsJaxExport(bytes)) return kJaxExport;
  if (bytes.starts_with("PK\3\4")) {
    // The reader of .npz files finds those that are compressed, or come later.
    if (bytes.size() > kSampleBytes) bytes.remove_suffix(bytes.size() - kSampleBytes);
    return bytes.find("'descr': '|O'") != std::string_view::npos ? kPickledNpz : kZip;
  }
  if (bytes.starts_with("\x93NUMPY")) return kNpy;
  if (bytes[0] == '\x80' && IsIn(bytes[1], 2, 5)) return kPickle;
  if (IsMsgpack(bytes)) return kMsgpack;
  if (IsOnnx(bytes)) return kOnnx;
  // These are manifest.ocdbt, _METADATA and _CHECKPOINT_METADATA.
  for (const char* start : {"\x0c\xdb\x3a\x2a", "{\"tree_metadata\"", "{\"item_handlers\""}) {
    if (bytes.starts_with(start)) return kOrbax;
  }
  return bytes.starts_with("version https://git-lfs") ? kGitLfsPointer : kUnknown;
}

// tools/ci/file_remedies.py runs what follows "In Python: ".
#define PICOHLO_EXPORT                                                                  \
  "A module is an exported JAX function. In Python: import jax, pathlib; "              \
  "pathlib.Path('net.jaxexport').write_bytes(jax.export.export(jax.jit(f), platforms=[" \
  "'cpu'])(*args).serialize())"
#define PICOHLO_SAVE(modules, tree)                                                     \
  "Save its arrays as safetensors. In Python: import jax, safetensors.flax" modules     \
  "; tree = " tree                                                                      \
  "; safetensors.flax.save_file({jax.tree_util.keystr(k, simple=True, separator='.'): " \
  "jax.numpy.asarray(v) for k, v in jax.tree.leaves_with_path(tree)}, 'weights.safetensors')"
#define PICOHLO_NO_PROGRAM ", which holds weights and no program. " PICOHLO_EXPORT
#define PICOHLO_GIT_LFS \
  "this is a Git LFS pointer, not the file itself, which `git lfs pull` fetches"

const char* WhyNotAModule(FileKind kind) {
  using enum FileKind;
  switch (kind) {
    case kSafetensors:
      return "this is a safetensors file" PICOHLO_NO_PROGRAM;
    case kZip:
    case kNpy:
      return "this is a zip, .npz or .npy file" PICOHLO_NO_PROGRAM;
    case kPickledNpz:
    case kPickle:
      return "this is a file of pickled Python objects" PICOHLO_NO_PROGRAM;
    case kMsgpack:
      return "this is a msgpack checkpoint" PICOHLO_NO_PROGRAM;
    case kOrbax:
      return "this is an Orbax checkpoint" PICOHLO_NO_PROGRAM;
    case kGguf:
      return "this is a GGUF file" PICOHLO_NO_PROGRAM;
    case kOnnx:
      return "this is an ONNX model, which picohlo does not run. " PICOHLO_EXPORT;
    case kTflite:
      return "this is a TFLite (.tflite) model, which picohlo does not run. " PICOHLO_EXPORT;
    case kGitLfsPointer:
      return PICOHLO_GIT_LFS;
    default:
      return nullptr;
  }
}

const char* WhyNotText(std::string_view bytes) {
  // A C string's terminator is harmless.
  if (bytes.ends_with('\0')) bytes.remove_suffix(1);
  if (IsUtf16(bytes)) return "this text is UTF-16: save it as UTF-8";
  if (bytes.starts_with("name:") || bytes.starts_with("hlo_module {")) {
    return "this is a protocol buffer in text format, not HLO or StableHLO text. " PICOHLO_EXPORT;
  }
  if (!IsBinary(bytes)) return nullptr;
  // The tag of field 1, which is a module's name or an HloProto's module.
  if (bytes[0] == '\n') {
    return "this looks like an HLO proto, a serialized protocol buffer, not HLO or StableHLO text. "
           "In Python: from jaxlib.xla_client import XlaComputation; "
           "text = XlaComputation(data).as_hlo_text(print_large_constants=True)";
  }
  return "this is binary data, not HLO or StableHLO text. " PICOHLO_EXPORT;
}

const char* WhyNotArrays(FileKind kind) {
  using enum FileKind;
  switch (kind) {
    case kBytecode:
    case kJaxExport:
      return "this is a module (a jax.export artifact or MLIR bytecode), not a file of arrays";
    case kZip:
      return "this is a zip or .npz file, which only the command reads. " PICOHLO_SAVE(
          ", numpy", "dict(numpy.load(path))");
    case kPickledNpz:
      return "this .npz holds pickled Python objects, such as dictionaries, which run code when "
             "they are loaded. " PICOHLO_SAVE(
                 ", numpy", "{k: v[()] for k, v in numpy.load(path, allow_pickle=True).items()}");
    case kNpy:
      return "this is a .npy file, with one array and no name. " PICOHLO_SAVE(
          ", numpy", "{name: numpy.load(path)}");
    case kPickle:
      return "this is a pickle, which runs code when it is loaded. " PICOHLO_SAVE(
          ", pickle", "pickle.load(open(path, 'rb'))");
    case kMsgpack:
      return "this is a msgpack checkpoint. " PICOHLO_SAVE(
          ", flax", "flax.serialization.msgpack_restore(open(path, 'rb').read())");
    case kOrbax:
      return "this is an Orbax checkpoint, or a part of its folder. " PICOHLO_SAVE(
          ", os, orbax.checkpoint",
          "orbax.checkpoint.PyTreeCheckpointer().restore(os.path.abspath(folder))");
    case kGguf:
      return "this is a GGUF file. " PICOHLO_SAVE(", gguf",
                                                  "{t.name: gguf.dequantize(t.data, t.tensor_type) "
                                                  "for t in gguf.GGUFReader(path).tensors}");
    case kOnnx:
      return "this is an ONNX model. " PICOHLO_SAVE(
          ", onnx",
          "{t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(path).graph.initializer}");
    case kTflite:
      return "this is a TFLite (.tflite) model, so go back to the JAX parameters that it was made "
             "from. " PICOHLO_SAVE("", "params");
    case kGitLfsPointer:
      return PICOHLO_GIT_LFS;
    default:
      return "this is not a safetensors file, which starts with 8 bytes of length and a `{`";
  }
}

}  // namespace picohlo
