// The zip files of arrays that numpy.savez and numpy.savez_compressed write.
#ifndef PICOHLO_TOOLS_NPZ_NPZ_READER_H_
#define PICOHLO_TOOLS_NPZ_NPZ_READER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hlo/base/arena.h"
#include "hlo/types/literal.h"
#include "sharding/layout/shard_layout.h"
#include "tools/npz/npy.h"

struct zip;
struct zip_file;

namespace picohlo {

struct NpzEntry {
  // The key that numpy.load gives it.
  std::string name;
  NpyHeader header;
  uint64_t zip_index = 0;
};

// The file is untrusted. Opening reads only the headers, so that the caller can refuse an array
// before it is inflated. Shapes, elements and errors go in the arena.
class NpzReader {
 public:
  explicit NpzReader(Arena& arena) : arena_(arena) {}

  Status Open(const std::string& path);

  // The arrays are named arr_0, arr_1 and so on, not by keywords.
  bool positional() const { return positional_; }
  // Open() failed because an array holds pickled objects.
  bool is_pickled() const { return is_pickled_; }
  // By number if positional(), otherwise as they are stored.
  const std::vector<NpzEntry>& entries() const { return entries_; }

  // The elements in row-major order and this machine's byte order. The header Holds() the type.
  StatusOr<Literal> Read(const NpzEntry& entry, ElementType type);
  // The same for one partition's shard of `layout.whole`, whose dimensions the entry has. The rest
  // passes through a small buffer, for the checksum covers the whole array.
  StatusOr<Literal> ReadShard(const NpzEntry& entry, const ShardLayout& layout, int partition);

 private:
  struct Discard {
    void operator()(zip* archive) const;
  };

  Status ReadHeader(NpzEntry& entry);
  // `fill` reads all the entry's elements from the file, and stores those of `shape` as they lie.
  StatusOr<Literal> ReadStored(const NpzEntry& entry, Shape shape,
                               FunctionRef<Status(zip_file*, std::byte*)> fill);
  Status OrderEntries();

  Arena& arena_;
  std::unique_ptr<zip, Discard> archive_;
  std::vector<NpzEntry> entries_;
  bool positional_ = true;
  bool is_pickled_ = false;
};

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_NPZ_NPZ_READER_H_
