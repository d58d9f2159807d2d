#include "hlo/text/parse/header_parser.h"

namespace picohlo {
namespace {

constexpr std::string_view kIgnoredModuleAttributes =
    "entry_computation_layout is_scheduled allow_spmd_sharding_propagation_to_parameters "
    "allow_spmd_sharding_propagation_to_output alias_passthrough_params origin_recovery_table "
    "debug_attributes backend_config";

void ParseAttribute(Scanner& in, Module& module, DeferredHeader& deferred) {
  const std::string_view name = in.Name("an attribute of the module");
  in.Expect('=');
  const Scanner::Mark value = in.MarkHere();
  if (ContainsWord(kIgnoredModuleAttributes, name)) {
    in.SkipValue();
  } else if (name == "frontend_attributes") {
    module.frontend_attributes = in.SkipNested();
  } else if (name == "input_output_alias" || name == "buffer_donor") {
    (name == "buffer_donor" ? deferred.donors : deferred.aliases) = value;
    in.SkipNested();
  } else if (name == "num_partitions") {
    const int64_t count = in.Integer();
    if (count < 1 || count > kMaxPartitions) {
      return in.Fail(value.position, {"num_partitions is not in 1..", kMaxPartitions});
    }
    module.num_partitions = static_cast<int>(count);
  } else if (name == "replica_count") {
    if (in.Integer() != 1) {
      in.Fail(value.position, {"a replica_count other than 1 is not supported"},
              StatusCode::kUnimplemented);
    }
  } else {
    in.Fail(name.data(), {"a module has no attribute '", name, "'"});
  }
}

}  // namespace

DeferredHeader ParseHeader(Scanner& in, Module& module) {
  DeferredHeader deferred;
  if (!in.ConsumeWord("HloModule")) return deferred;
  module.name = in.Name("the module's name");
  // The oldest versions of XLA end the line with a colon.
  in.Consume(':');
  while (in.Consume(',')) ParseAttribute(in, module, deferred);
  return deferred;
}

void SkipDebugTables(Scanner& in) {
  while (true) {
    const char* start = in.Position();
    const bool is_title =
        ContainsWord("FileNames FunctionNames FileLocations StackFrames", in.Word());
    if (!is_title || in.Peek() == '{' || in.Peek() == '(') return in.MoveTo(start);
    while (IsDigit(in.Peek())) {
      in.Digits();
      in.SkipValue();
    }
  }
}

}  // namespace picohlo
