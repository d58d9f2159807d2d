#include "tools/npz/npz_reader.h"

#include <zip.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace picohlo {
namespace {

constexpr size_t kArrayAlignment = 64;
constexpr int64_t kBlockBytes = 1 << 16;

using ZipFile = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

ZipFile OpenMember(zip_t* archive, uint64_t index) {
  return {zip_fopen_index(archive, index, 0), zip_fclose};
}

Status OpenError(int code, Arena& arena) {
  if (code == ZIP_ER_NOENT) return {StatusCode::kNotFound, "No such file or directory"};
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const Status status =
      InvalidArgument(arena, "not a .npz file as numpy.savez writes them, or safetensors (",
                      zip_error_strerror(&error), ")");
  zip_error_fini(&error);
  return status;
}

Status ReadExactly(zip_file_t* file, void* data, size_t bytes, Arena& arena) {
  const zip_int64_t count = zip_fread(file, data, bytes);
  if (count < 0) return InvalidArgument(arena, zip_file_strerror(file));
  if (static_cast<size_t>(count) != bytes) return InvalidArgument(arena, "it is cut short");
  return OkStatus();
}

Status ReadMember(zip_t* archive, const NpzEntry& entry, FunctionRef<Status(zip_file_t*)> elements,
                  Arena& arena) {
  const ZipFile file = OpenMember(archive, entry.zip_index);
  if (!file) return InvalidArgument(arena, zip_strerror(archive));
  char skipped[kMaxNpyHeaderBytes];
  PICOHLO_RETURN_IF_ERROR(ReadExactly(file.get(), skipped, entry.header.data_offset, arena));
  PICOHLO_RETURN_IF_ERROR(elements(file.get()));
  // libzip compares the checksum on reaching the end.
  const zip_int64_t more = zip_fread(file.get(), skipped, 1);
  if (more == 0) return OkStatus();
  return InvalidArgument(arena, more < 0 ? zip_file_strerror(file.get()) : "it is too long");
}

// Reads a whole array a block at a time, and keeps a partition's runs.
Status ReadRuns(zip_file_t* file, const ShardLayout& layout, int partition, std::byte* shard,
                Arena& arena) {
  const int64_t total = layout.whole.byte_size();
  std::vector<std::byte> block(std::min(total, kBlockBytes));
  int64_t start = 0;
  int64_t end = 0;
  Status status;
  const auto read_past = [&](int64_t position) {
    while (status.ok() && end <= position) {
      start = std::exchange(end, std::min(end + kBlockBytes, total));
      status = ReadExactly(file, block.data(), end - start, arena);
    }
    return status.ok();
  };
  layout.ForEachRun(partition, [&](int64_t in_whole, int64_t in_shard, int64_t bytes) {
    for (int64_t done = 0; done < bytes && read_past(in_whole + done);) {
      const int64_t part = std::min(bytes - done, end - in_whole - done);
      std::memcpy(shard + in_shard + done, &block[in_whole + done - start], part);
      done += part;
    }
  });
  read_past(total - 1);
  return status;
}

// The layout of the array's transpose, which is how a column-major one lies.
StatusOr<ShardLayout> Reversed(const ShardLayout& layout, Arena& arena) {
  DimVector order = Sequence(layout.whole.rank());
  std::ranges::reverse(order);
  ShardLayout reversed = {.tiles = arena.Copy(Pick(layout.tiles, order).list())};
  std::vector<int> tile_of_partition;
  for (int64_t tile : layout.tile_of_partition) {
    int64_t position = 0;
    for (const int64_t count : reversed.tiles) {
      position = position * count + std::exchange(tile, tile / count) % count;
    }
    tile_of_partition.push_back(static_cast<int>(position));
  }
  reversed.tile_of_partition = arena.Copy<int>(tile_of_partition);
  const ElementType type = layout.whole.type();
  PICOHLO_ASSIGN_OR_RETURN(reversed.whole,
                           Shape::Array(arena, type, Pick(layout.whole.dims(), order)));
  PICOHLO_ASSIGN_OR_RETURN(reversed.shard,
                           Shape::Array(arena, type, Pick(layout.shard.dims(), order)));
  return reversed;
}

void SwapBytes(Shape shape, std::byte* data) {
  const int width = ByteWidth(RealType(shape.type()));
  for (std::byte* part = data; part != data + shape.byte_size(); part += width) {
    std::reverse(part, part + width);
  }
}

void ToRowMajor(Shape shape, const std::byte* column_major, std::byte* row_major) {
  const int width = ByteWidth(shape.type());
  const DimVector strides = RowMajorStrides(shape.dims());
  for (int64_t from = 0, count = shape.element_count(); from < count; ++from) {
    int64_t to = 0;
    for (int64_t rest = from, i = 0; i < shape.rank(); rest /= shape.dim(i++)) {
      to += rest % shape.dim(i) * strides[i];
    }
    std::memcpy(row_major + to * width, column_major + from * width, width);
  }
}

// NumPy ignores the unused bits of an element's byte; the engines want them clear.
void ClearUnusedBits(Shape shape, std::byte* data) {
  const std::span bytes(data, shape.byte_size());
  if (shape.type() == ElementType::kPred) {
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(byte != std::byte{0});
  } else if (const int bits = BitWidth(shape.type()); bits < 8) {
    for (std::byte& byte : bytes) byte &= static_cast<std::byte>((1 << bits) - 1);
  }
}

bool IsPositional(const NpzEntry& entry) {
  constexpr std::string_view kPrefix = "arr_";
  return entry.name.starts_with(kPrefix) && entry.name.size() > kPrefix.size() &&
         entry.name.find_first_not_of("0123456789", kPrefix.size()) == std::string::npos;
}

}  // namespace

void NpzReader::Discard::operator()(zip* archive) const { zip_discard(archive); }

Status NpzReader::Open(const std::string& path) {
  int code = 0;
  archive_.reset(zip_open(path.c_str(), ZIP_RDONLY, &code));
  if (!archive_) return OpenError(code, arena_);
  entries_.clear();
  std::set<std::string> names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* member = zip_get_name(archive_.get(), i, 0);
    if (member == nullptr) return InvalidArgument(arena_, zip_strerror(archive_.get()));
    NpzEntry entry{.name = member, .zip_index = static_cast<uint64_t>(i)};
    if (entry.name.ends_with(".npy")) entry.name.erase(entry.name.rfind('.'));
    if (!names.insert(entry.name).second) {
      return InvalidArgument(arena_, "two arrays are named ", entry.name.c_str());
    }
    if (const Status status = ReadHeader(entry); !status.ok()) {
      return Prefixed(arena_, status, entry.name.c_str(), ": ");
    }
    entries_.push_back(std::move(entry));
  }
  return OrderEntries();
}

Status NpzReader::ReadHeader(NpzEntry& entry) {
  zip_stat_t stat;
  const ZipFile file = OpenMember(archive_.get(), entry.zip_index);
  if (!file || zip_stat_index(archive_.get(), entry.zip_index, 0, &stat) != 0) {
    return InvalidArgument(arena_, zip_strerror(archive_.get()));
  }
  std::string start(std::min<uint64_t>(stat.size, kMaxNpyHeaderBytes), '\0');
  PICOHLO_RETURN_IF_ERROR(ReadExactly(file.get(), start.data(), start.size(), arena_));
  is_pickled_ = start.substr(0, start.find('\n')).find("'descr': '|O'") != std::string::npos;
  PICOHLO_ASSIGN_OR_RETURN(entry.header, ParseNpyHeader(start, arena_));
  const uint64_t bytes = stat.size - entry.header.data_offset;
  if (bytes != static_cast<uint64_t>(entry.header.shape.byte_size())) {
    return InvalidArgument(arena_, entry.header.Describe().c_str(), " takes ",
                           entry.header.shape.byte_size(), " bytes, but the file has ", bytes);
  }
  return OkStatus();
}

Status NpzReader::OrderEntries() {
  const auto keyword = std::ranges::find_if_not(entries_, IsPositional);
  positional_ = keyword == entries_.end();
  if (!positional_) {
    if (std::ranges::none_of(entries_, IsPositional)) return OkStatus();
    return InvalidArgument(arena_, "it mixes positional arrays with the keyword ",
                           keyword->name.c_str(), ", so their order is unknown; use one kind");
  }
  std::ranges::sort(entries_, {}, [](const NpzEntry& entry) {
    return std::pair(entry.name.size(), std::string_view(entry.name));
  });
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].name != "arr_" + std::to_string(i)) {
      return InvalidArgument(arena_, "it has ", entries_[i].name.c_str(), " but no arr_", i);
    }
  }
  return OkStatus();
}

StatusOr<Literal> NpzReader::ReadStored(const NpzEntry& entry, Shape shape,
                                        FunctionRef<Status(zip_file*, std::byte*)> fill) {
  auto* data = static_cast<std::byte*>(arena_.Allocate(shape.byte_size(), kArrayAlignment));
  TempArena temp(arena_);
  std::byte* stored = entry.header.fortran_order ? AllocateElements(temp, shape) : data;
  PICOHLO_RETURN_IF_ERROR(arena_.status());
  const Status status = ReadMember(
      archive_.get(), entry, [&](zip_file_t* file) { return fill(file, stored); }, arena_);
  if (!status.ok()) return Prefixed(arena_, status, entry.name.c_str(), ": ");
  if (stored != data) ToRowMajor(shape, stored, data);
  if (entry.header.big_endian) SwapBytes(shape, data);
  ClearUnusedBits(shape, data);
  return Literal(shape, data);
}

StatusOr<Literal> NpzReader::Read(const NpzEntry& entry, ElementType type) {
  const Shape shape = entry.header.shape.WithType(type);
  return ReadStored(entry, shape, [&](zip_file_t* file, std::byte* data) {
    return ReadExactly(file, data, shape.byte_size(), arena_);
  });
}

StatusOr<Literal> NpzReader::ReadShard(const NpzEntry& entry, const ShardLayout& layout,
                                       int partition) {
  StatusOr<ShardLayout> stored = layout;
  if (entry.header.fortran_order) stored = Reversed(layout, arena_);
  PICOHLO_RETURN_IF_ERROR(stored.status());
  return ReadStored(entry, layout.shard, [&](zip_file_t* file, std::byte* data) {
    std::memset(data, 0, layout.shard.byte_size());
    return ReadRuns(file, *stored, partition, data, arena_);
  });
}

}  // namespace picohlo
