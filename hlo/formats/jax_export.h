// What `jax.export.Exported.serialize()` writes: a FlatBuffer that holds a StableHLO module and
// says how to call it.
#ifndef PICOHLO_HLO_FORMATS_JAX_EXPORT_H_
#define PICOHLO_HLO_FORMATS_JAX_EXPORT_H_

#include <cstddef>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/types/shape.h"

namespace picohlo {

// Of the containers within one argument or the result, and of the key path of one leaf.
inline constexpr int kMaxPytreeDepth = 60;
inline constexpr size_t kMaxKeyPathBytes = 1024;

// An array among the function's arguments or results.
struct ExportedArray {
  // Such as `args[0]['dense']['w']`, `kwargs['x']` or `result.logits`.
  std::string_view path;
  // The part of `path` within its argument: `['dense']['w']`.
  std::string_view inner_path;
  // A symbolic dimension is unbounded. A PRNG key has the shape of its data.
  Shape shape;
  // Each dimension as JAX spells it: "3", "batch" or "2*n + 1".
  List<std::string_view> sizes;
  // It is false for an argument that the module does not take, because it has no use for it.
  bool is_kept = false;
};

struct JaxExport {
  std::string_view module;
  // These are the leaves of the trees, in JAX's order.
  List<ExportedArray> arguments;
  List<ExportedArray> results;
  // With more than one, the module's first parameter is a position in this list.
  List<std::string_view> platforms;
  // The export may be called on a platform that it was not made for.
  bool any_platform = false;
  int calling_convention = 0;
};

// Checks an untrusted artifact, but not the module within it. The result refers to the arena and to
// `bytes`, which are copied only if they are not aligned to 4 bytes.
StatusOr<JaxExport> ReadJaxExport(std::string_view bytes, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_JAX_EXPORT_H_
