#ifndef PICOHLO_HLO_STABLEHLO_BYTECODE_OP_KINDS_H_
#define PICOHLO_HLO_STABLEHLO_BYTECODE_OP_KINDS_H_

#include <string_view>

#include "hlo/stablehlo/bytecode/artifact.h"
#include "hlo/stablehlo/ops/operation.h"

namespace picohlo::stablehlo {

// What a name of an op in the file stands for.
struct OpKind {
  enum class Role : uint8_t {
    kUnknown,
    kModule,
    kMesh,
    kFunction,
    kCast,  // Between a type of VHLO and its builtin twin, for an op of Shardy.
    kOp,
  };
  struct Property {
    std::string_view name;  // Empty if no converter needs it.
    bool is_optional;
  };

  Role role = Role::kUnknown;
  const OpRule* rule = nullptr;
  std::string_view name;  // With its dialect and version.
  // The attributes that the file has without their names, in its order.
  List<Property> properties;
};

// After an error, which is put at `at`, the role is kUnknown.
OpKind FindOpKind(Artifact& in, const char* at, const OpName& op);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_BYTECODE_OP_KINDS_H_
