// The ways in which text names devices, which shardings and replica groups share. What is read
// lives in the arena that is given, and is not to be used after an error.
#ifndef PICOHLO_HLO_TEXT_PARSE_DEVICE_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_DEVICE_PARSER_H_

#include <cstdint>
#include <string_view>

#include "hlo/sharding/mesh.h"
#include "hlo/text/parse/scanner.h"

namespace picohlo {

int64_t ParseDevice(Scanner& in);

// [2,4]: the sizes of an array of devices, with from 1 to kMaxPartitions in all. It gives none
// after an error.
GridVector ParseDeviceArraySizes(Scanner& in);

// [2,4]T(1,0): the numbers from 0 in an array of these sizes, which is then transposed.
Devices ParseIotaDevices(Scanner& in, Arena& arena);

// 3,2,1,0
Devices ParseDeviceList(Scanner& in, Arena& arena);

// In single or double quotes, or in none.
std::string_view ParseAxisName(Scanner& in);

// ['x'=2,'y'=2], and perhaps `, device_ids=` with (3,2,1,0), [3,2,1,0] or ([2,2]T(1,0)).
const Mesh* ParseMesh(Scanner& in, Arena& arena);

// {'x','y'}, as a mask of the mesh's axes.
DimMask ParseWholeAxes(Scanner& in, const Mesh& mesh);

// Reads lists of a mesh's axes, and refuses any two that overlap.
class NamedShardingParser {
 public:
  NamedShardingParser(Scanner& in, const Mesh& mesh, Arena& arena)
      : in_(in), arena_(arena), result_{.mesh = &mesh} {}

  const NamedSharding& result() const { return result_; }
  DimMask manual_axes() const { return manual_axes_; }

  // {'x', 'y':(2)4}, where the second is the factor of size 4 that follows factors whose sizes
  // multiply to 2. Those of size 1 are left out. A last '?' is allowed if `is_open` is given.
  List<MeshAxis> ParseAxes(bool* is_open = nullptr);
  // [{'x'}, {'y', ?}p1]
  void ParseDims();
  // One of replicated={...}, unreduced={...} and manual={...}.
  void ParseOtherAxes();

 private:
  MeshAxis ParseAxis();
  void Take(const char* at, MeshAxis axis);

  Scanner& in_;
  Arena& arena_;
  NamedSharding result_;
  DimMask manual_axes_ = 0;
  PerDim<MeshAxis> taken_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_DEVICE_PARSER_H_
