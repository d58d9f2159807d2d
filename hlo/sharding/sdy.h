// The text of Shardy's attributes, which StableHLO has as they are and HLO has within strings.
// Each may be given with its prefix, such as `#sdy.mesh`, or without. What is read lives in the
// arena and may refer to the text. An error begins with the line and column within that text.
#ifndef PICOHLO_HLO_SHARDING_SDY_H_
#define PICOHLO_HLO_SHARDING_SDY_H_

#include <string_view>

#include "hlo/base/hash_table.h"
#include "hlo/sharding/mesh.h"

namespace picohlo {

// A maximal mesh for each device, and as many others.
inline constexpr int kMaxMeshes = 2 * kMaxPartitions;

// Whether it stands for a mesh with too many devices or axes. That is no error until something
// needs its devices. Nothing else is kept of such a mesh, or of a sharding over it.
bool IsOversized(const Mesh& mesh);

// The meshes of a module, by name.
class SdyMeshes {
 public:
  explicit SdyMeshes(Arena& arena) : arena_(arena), table_(arena) {}

  // `<["a"=2, "b"=4], device_ids=[...]>`. It keeps the view of the name, which has no '@'.
  Status Add(std::string_view name, std::string_view text);
  // `{first = #sdy.mesh<...>, second = #sdy.mesh<...>}`
  Status AddAll(std::string_view text);
  // Null if there is none.
  const Mesh* Find(std::string_view name) const;

 private:
  struct Entry {
    std::string_view name;
    const Mesh* mesh = nullptr;
  };

  Status Insert(std::string_view name, const Mesh* mesh);

  Arena& arena_;
  HashTable<Entry> table_;
};

// One sharding, `#sdy.sharding<@mesh, [{"a", ?}p1, {"b":(1)2}], replicated={...}>`, or several:
// `#sdy.sharding_per_value<[<...>, <...>]>` or `[<...>, <...>]`. Priorities are dropped.
StatusOr<List<NamedSharding>> ParseSdyShardings(std::string_view text, const SdyMeshes& meshes,
                                                Arena& arena);

// `#sdy<manual_axes{"a", "b"}>` or `{"a", "b"}`, as a mask of the mesh's axes.
StatusOr<DimMask> ParseSdyManualAxes(std::string_view text, const Mesh& mesh, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHARDING_SDY_H_
