#include "tools/npz/npz_writer.h"

#include <zip.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "tools/files/write_file.h"
#include "tools/npz/npy.h"

namespace picohlo {
namespace {

// 1980-01-01, the earliest date of a zip file.
constexpr zip_uint16_t kDosEpoch = 1 << 5 | 1;

// libzip goes back to put each member's checksum in its header, which a pipe does not allow. So the
// archive is made twice: first to collect those corrections, and then to write it in order.
class ForwardSink {
 public:
  // This is a zip_source_callback.
  static zip_int64_t Serve(void* self, void* data, zip_uint64_t bytes, zip_source_cmd_t command) {
    ForwardSink& sink = *static_cast<ForwardSink*>(self);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      case ZIP_SOURCE_WRITE:
        sink.Write({static_cast<const char*>(data), bytes});
        return static_cast<zip_int64_t>(bytes);
      case ZIP_SOURCE_SEEK_WRITE:
        sink.position_ =
            zip_source_seek_compute_offset(sink.position_, sink.size_, data, bytes, nullptr);
        return sink.position_ < 0 ? -1 : 0;
      case ZIP_SOURCE_TELL_WRITE:
        return sink.position_;
      default:
        // There is nothing to read, open or commit.
        return 0;
    }
  }

  void StartSecondPass(AppendBytes append) {
    std::ranges::stable_sort(corrections_, {}, &Correction::first);
    append_ = append;
    position_ = size_ = 0;
  }

 private:
  using Correction = std::pair<int64_t, char>;

  void Write(std::string_view bytes) {
    for (; position_ < size_ && !bytes.empty(); ++position_, bytes.remove_prefix(1)) {
      if (!append_) corrections_.emplace_back(position_, bytes.front());
    }
    const int64_t start = position_;
    position_ += static_cast<int64_t>(bytes.size());
    size_ = std::max(size_, position_);
    if (!append_ || bytes.empty()) return;
    std::string corrected(bytes);
    for (; applied_ < corrections_.size() && corrections_[applied_].first < size_; ++applied_) {
      corrected[corrections_[applied_].first - start] = corrections_[applied_].second;
    }
    append_(corrected);
  }

  AppendBytes append_;
  int64_t position_ = 0;
  int64_t size_ = 0;
  std::vector<Correction> corrections_;
  size_t applied_ = 0;
};

// The header and the array are read when the archive is closed.
bool AddMember(zip_t* archive, int number, std::string& header, const Literal& array) {
  const zip_buffer_fragment_t parts[] = {
      {reinterpret_cast<zip_uint8_t*>(header.data()), header.size()},
      {reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(array.data())),
       static_cast<zip_uint64_t>(array.shape().byte_size())}};
  zip_source_t* source = zip_source_buffer_fragment(archive, parts, 2, /*freep=*/0);
  if (source == nullptr) return false;
  const std::string name = "arr_" + std::to_string(number) + ".npy";
  const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kDosEpoch, 0) == 0;
}

// libzip leaves an archive with no members empty, where NumPy needs its closing record.
std::string EmptyArchive() { return std::string("PK\x05\x06").append(18, '\0'); }

Status MakeArchive(List<Literal> arrays, ForwardSink& sink, Arena& arena) {
  zip_source_t* source = zip_source_function_create(ForwardSink::Serve, &sink, nullptr);
  zip_t* archive =
      source != nullptr ? zip_open_from_source(source, ZIP_TRUNCATE, nullptr) : nullptr;
  if (archive == nullptr) {
    zip_source_free(source);
    return ResourceExhausted(arena, "out of memory");
  }
  std::vector<std::string> headers(arrays.size());
  bool ok = true;
  for (int i = 0; ok && i < arrays.size(); ++i) {
    headers[i] = MakeNpyHeader(arrays[i].shape());
    ok = AddMember(archive, i, headers[i], arrays[i]);
  }
  if (ok && zip_close(archive) == 0) return OkStatus();
  const Status status =
      arena.Fail(StatusCode::kFailedPrecondition, {"cannot write it: ", zip_strerror(archive)});
  zip_discard(archive);
  return status;
}

}  // namespace

Status WriteNpz(const std::string& path, List<Literal> arrays, Arena& arena) {
  const auto produce = [&](AppendBytes append) {
    if (arrays.empty()) {
      append(EmptyArchive());
      return OkStatus();
    }
    ForwardSink sink;
    PICOHLO_RETURN_IF_ERROR(MakeArchive(arrays, sink, arena));
    sink.StartSecondPass(append);
    return MakeArchive(arrays, sink, arena);
  };
  return WriteFile(path, produce, arena);
}

}  // namespace picohlo
