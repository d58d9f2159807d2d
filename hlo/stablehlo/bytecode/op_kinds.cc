#include "hlo/stablehlo/bytecode/op_kinds.h"

#include "hlo/text/characters.h"
#include "hlo/text/write_text.h"

namespace picohlo::stablehlo {
namespace {

// Ops, and their properties in alphabetical order, from VhloOps.td and Shardy's ops.td. An op of
// VHLO has a version 2 if a property has a sign: `+` is only in version 2, and `-` only in version
// 1. `?` is optional, and `_` is one that no converter needs. An op that is not here has none.
//
// Each version 2 only adds attributes with defaults or allows more operands, or else, for
// `dynamic_conv`, drops one that an operand overrides. So one converter serves both.
struct Signature {
  const char* ops;
  const char* properties;
};

constexpr Signature kSignatures[] = {
    {"constant sdy.constant", "value"},
    {"func", "arg_attrs function_type res_attrs sym_name sym_visibility"},
    {"builtin.module", "?sym_name ?_"},
    {"broadcast_in_dim", "broadcast_dimensions"},
    {"map reduce reverse", "dimensions"},
    {"call", "callee"},
    {"compare", "compare_type comparison_direction"},
    {"transpose", "permutation"},
    {"slice", "limit_indices start_indices strides"},
    {"concatenate get_dimension_size set_dimension_size", "dimension"},
    {"dynamic_iota iota", "iota_dimension"},
    {"cbrt cosine exponential exponential_minus_one log log_plus_one logistic rsqrt sine sqrt tan "
     "tanh",
     "+result_accuracy"},
    {"dot_general",
     "+accumulation_type +_ lhs_batching_dimensions +lhs_component_count "
     "lhs_contracting_dimensions "
     "+lhs_precision_type +num_primitive_operations precision_config rhs_batching_dimensions "
     "+rhs_component_count rhs_contracting_dimensions +rhs_precision_type"},
    {"all_gather", "all_gather_dim channel_id replica_groups use_global_device_ids +"},
    {"all_reduce", "channel_id replica_groups use_global_device_ids +"},
    {"all_to_all", "channel_id concat_dimension replica_groups split_count split_dimension +"},
    {"batch_norm_grad batch_norm_inference batch_norm_training", "epsilon feature_index"},
    {"broadcast", "broadcast_sizes"},
    {"cholesky", "lower"},
    {"collective_broadcast", "channel_id replica_groups"},
    {"collective_permute", "channel_id source_target_pairs"},
    {"composite", "composite_attributes decomposition name _ +"},
    {"convolution dynamic_conv",
     "batch_group_count feature_group_count input_batch_dimension input_feature_dimension "
     "input_spatial_dimensions kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension output_feature_dimension "
     "output_spatial_dimensions -padding precision_config rhs_dilation window_reversal "
     "window_strides"},
    {"cross-replica-sum", "replica_groups"},
    {"custom_call", "_ backend_config call_target_name called_computations has_side_effect _ _ _"},
    {"dot", "precision_config"},
    {"dynamic_broadcast_in_dim", "broadcast_dimensions _ _"},
    {"dynamic_gather",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims +operand_batching_dims "
     "start_index_map +start_indices_batching_dims"},
    {"dynamic_slice", "slice_sizes"},
    {"einsum unary_einsum", "einsum_config"},
    {"fft", "fft_length fft_type"},
    {"gather",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims +operand_batching_dims "
     "slice_sizes start_index_map +start_indices_batching_dims"},
    {"get_tuple_element", "index"},
    {"infeed", "infeed_config _"},
    {"outfeed", "outfeed_config"},
    {"pad", "edge_padding_high edge_padding_low interior_padding"},
    {"reduce_precision", "exponent_bits mantissa_bits"},
    {"reduce_scatter", "channel_id replica_groups scatter_dimension use_global_device_ids"},
    {"reduce_window", "base_dilations padding window_dilations window_dimensions window_strides"},
    {"rng", "rng_distribution"},
    {"rng_bit_generator", "rng_algorithm"},
    {"scatter",
     "index_vector_dim indices_are_sorted +input_batching_dims inserted_window_dims "
     "scatter_dims_to_operand_dims +scatter_indices_batching_dims unique_indices "
     "update_window_dims"},
    {"select_and_scatter", "padding window_dimensions window_strides"},
    {"sort", "dimension is_stable"},
    {"torch_index_select", "batch_dims dim"},
    {"triangular_solve", "left_side lower transpose_a unit_diagonal"},
    {"sdy.all_gather sdy.replicated_to_unreduced sdy.sharded_to_unreduced", "_ out_sharding"},
    {"sdy.all_reduce sdy.all_slice sdy.all_to_all sdy.reduce_scatter", "out_sharding _"},
    {"sdy.collective_permute", "out_sharding"},
    {"sdy.data_flow_edge", "?sharding"},
    {"sdy.manual_computation", "in_shardings manual_axes out_shardings"},
    {"sdy.mesh", "mesh sym_name"},
    {"sdy.named_computation", "?_ _ ?_"},
    {"sdy.propagation_barrier", "_"},
    {"sdy.reshard sdy.sharding_constraint", "sharding"},
    {"sdy.sharding_group", "group_id"},
};

std::string_view PropertiesOf(std::string_view op) {
  for (const Signature& signature : kSignatures) {
    if (ContainsWord(signature.ops, op)) return signature.properties;
  }
  return {};
}

OpKind::Role RoleOf(std::string_view op) {
  using Role = OpKind::Role;
  if (op == "func") return Role::kFunction;
  if (op == "builtin.module") return Role::kModule;
  if (op == "builtin.unrealized_conversion_cast") return Role::kCast;
  return op == "sdy.mesh" ? Role::kMesh : Role::kUnknown;
}

}  // namespace

OpKind FindOpKind(Artifact& in, const char* at, const OpName& op) {
  OpKind kind;
  kind.name = WriteText(
      in.temp(), [&](TextWriter& out) { out << CutName(op.prefix) << '.' << CutName(op.name); });
  if (op.dialect == Dialect::kStableHlo || op.dialect == Dialect::kOther) {
    in.FailUnsupported(at,
                       {"this bytecode has the op '", kind.name,
                        "', so it is not a portable artifact. In Python: from jax.extend.mlir "
                        "import serialize_portable_artifact as s; data = s(data, '1.17.0', True)"});
    return kind;
  }
  std::string_view name = kind.name;
  bool is_second = false;
  if (op.dialect == Dialect::kVhlo) {
    name = op.name;
    is_second = name.ends_with("_v2");
    const bool is_known = (is_second || name.ends_with("_v1")) && name.find('.') == name.npos;
    name.remove_suffix(is_known ? 3 : name.size());
  }
  kind.rule = op.dialect == Dialect::kVhlo ? FindStableHloRule(name) : FindRule(name);
  kind.role = kind.rule != nullptr ? OpKind::Role::kOp : RoleOf(name);

  bool has_second = false;
  Vector<OpKind::Property> properties(in.temp());
  for (std::string_view words = PropertiesOf(name); !words.empty();) {
    std::string_view word = TakeWord(words);
    const char sign = word[0];
    if (sign == '+' || sign == '-' || sign == '?') word.remove_prefix(1);
    has_second |= sign == '+' || (sign == '-' && name != "convolution");
    if (!word.empty() && sign != (is_second ? '-' : '+'))
      properties.push_back({word == "_" ? "" : word, sign == '?'});
  }
  kind.properties = properties;
  if (kind.role == OpKind::Role::kUnknown || (is_second && !has_second)) {
    kind.role = OpKind::Role::kUnknown;
    in.set_op({});
    in.FailUnknown(at, {"the op '", kind.name, "'"});
  }
  return kind;
}

}  // namespace picohlo::stablehlo
