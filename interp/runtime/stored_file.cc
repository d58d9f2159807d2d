#include "interp/runtime/stored_file.h"

#include <cstring>

#include "interp/runtime/check_image.h"

namespace picohlo {
namespace {

struct Build {
  uint32_t release;
  uint32_t fingerprint;
};

void AppendTo(TextWriter& out, const Build& build) {
  out << build.release / 10000 << '.' << build.release / 100 % 100 << '.' << build.release % 100
      << " (build " << build.fingerprint << ')';
}

struct EntryNames {
  const StoredFile& file;
};

void AppendTo(TextWriter& out, const EntryNames& names) {
  for (const FileEntry& entry : names.file.entries()) {
    out << " \"" << CutName(names.file.tables().Get(entry.name)) << '"';
  }
}

Status Damaged(Arena& arena, const char* part) {
  return InvalidArgument(arena, "the file is damaged: the checksum of its ", part, " is wrong");
}

Status Malformed(Arena& arena) { return InvalidArgument(arena, "the file's tables are malformed"); }

}  // namespace

bool IsStoredFile(std::span<const std::byte> bytes) {
  // The rest of the magic number is left for Open(), which says how it was damaged.
  return bytes.size() >= 5 && std::memcmp(bytes.data(), &kFileMagic, 5) == 0;
}

StatusOr<StoredFile> StoredFile::Open(std::span<const std::byte> bytes, Arena& arena) {
  if (!IsStoredFile(bytes)) return InvalidArgument(arena, "it is not a file that picohlo compiled");
  if (reinterpret_cast<uintptr_t>(bytes.data()) % kDataAlignment != 0) {
    return InvalidArgument(arena, "the file is not aligned to 64 bytes in memory");
  }
  const auto cut = [&] {
    return InvalidArgument(arena, "the file is cut short, at ", bytes.size(), " bytes");
  };
  if (bytes.size() < sizeof(FileHeader)) return cut();
  StoredFile file;
  file.header_ = reinterpret_cast<const FileHeader*>(bytes.data());
  const FileHeader& header = *file.header_;
  if (header.magic != kFileMagic) {
    return InvalidArgument(arena, "the file is damaged, perhaps by being copied as text");
  }
  if (header.version == 0) return InvalidArgument(arena, "the file is damaged: it has no version");
  if (header.version != kFileVersion) {
    return Unimplemented(arena, "the file has format version ", header.version, ", but picohlo ",
                         Build{kRelease, kImageFingerprint}, " reads up to ", kFileVersion);
  }
  if (header.header_checksum != HeaderChecksum(header)) return Damaged(arena, "header");
  const size_t rest = bytes.size() - sizeof(header);
  if (header.weights_bytes > rest || header.tables_bytes > rest - header.weights_bytes)
    return cut();
  if (header.tables_checksum !=
      Checksum(file.weights().data() + file.weights().size(), header.tables_bytes)) {
    return Damaged(arena, "tables");
  }

  PartChecker tables = file.tables();
  tables.Require(header.weights_bytes % kDataAlignment == 0);
  if (const FileTables* root = tables.Get(ImageRef<FileTables>())) {
    file.entries_ = tables.Get(root->entries);
  }
  for (const FileEntry& entry : file.entries_) {
    tables.Get(entry.name);
    tables.Get(entry.image);
    tables.Require(entry.image.offset % kImageAlignment == 0);
  }
  if (!tables.ok() || file.entries_.empty() || file.entries_.size() > kMaxEntries) {
    return Malformed(arena);
  }
  return file;
}

Status StoredFile::VerifyWeights(Arena& arena) const {
  const bool agrees = Checksum(weights().data(), weights().size()) == header_->weights_checksum;
  return agrees ? OkStatus() : Damaged(arena, "weights");
}

StatusOr<const FileEntry*> StoredFile::Find(std::string_view name, Arena& arena) const {
  for (const FileEntry& entry : entries_) {
    if (name.empty() ? entries_.size() == 1 : tables().Get(entry.name) == name) return &entry;
  }
  if (name.empty()) {
    return arena.Fail(StatusCode::kNotFound,
                      {"the file has several entries, so name one of", EntryNames{*this}});
  }
  return arena.Fail(StatusCode::kNotFound,
                    {"`entry` is \"", CutName(name), "\", but must be one of", EntryNames{*this}});
}

StatusOr<const Image*> StoredFile::ImageOf(const FileEntry& entry, Arena& arena) const {
  if (header_->image_fingerprint != kImageFingerprint) {
    return arena.Fail(
        StatusCode::kFailedPrecondition,
        {"the image was made by picohlo ", Build{header_->release, header_->image_fingerprint},
         ", and this is ", Build{kRelease, kImageFingerprint}});
  }
  const List<std::byte> image = tables().Get(entry.image);
  if (!HasValidTables(image)) return Malformed(arena);
  return reinterpret_cast<const Image*>(image.data());
}

}  // namespace picohlo
