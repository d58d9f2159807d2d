// What came after version 1.0.0, and a resource, which only an artifact of mixed dialects can hold.
!m = tensor<3x4xf32>
!v = tensor<3xf32>
func.func @main(%x: !m, %v: !v) -> (!v, !m, tensor<3x3xf32>, !m, tensor<3x2xf32>, tensor<2xi16>, tensor<2xi2>, tensor<2xf4E2M1FN>) {
  %where = stablehlo.constant dense<[3, 0, 1]> : tensor<3xi32>
  %picked = "stablehlo.gather"(%x, %where) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (!m, tensor<3xi32>) -> !v
  %scattered = "stablehlo.scatter"(%x, %where, %v) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (!m, tensor<3xi32>, !v) -> !m
  %tan = stablehlo.tan %x : !m
  %gram = stablehlo.dot_general %tan, %tan, contracting_dims = [1] x [1], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (!m, !m) -> tensor<3x3xf32>
  %exact = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<rtol = 1.2e-07, ulps = 1, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : !m
  %halved = stablehlo.composite "my.half" %exact {decomposition = @half} : (!m) -> !m
  %top:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2 : i64, largest = true}, mhlo.version = 1 : i64} : (!m) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  %blob = stablehlo.constant dense_resource<blob> : tensor<2xi16>
  %narrow = stablehlo.constant dense<[-2, 1]> : tensor<2xi2>
  %tiny = stablehlo.constant dense<[-6.0, 0.5]> : tensor<2xf4E2M1FN>
  return %picked, %scattered, %gram, %halved, %top#0, %blob, %narrow, %tiny : !v, !m, tensor<3x3xf32>, !m, tensor<3x2xf32>, tensor<2xi16>, tensor<2xi2>, tensor<2xf4E2M1FN>
}
func.func private @half(%x: !m) -> !m {
  %half = stablehlo.constant dense<0.5> : !m
  %y = stablehlo.multiply %x, %half : !m
  return %y : !m
}
{-# dialect_resources: { builtin: { blob: "0x100000000700FFFF" } } #-}
