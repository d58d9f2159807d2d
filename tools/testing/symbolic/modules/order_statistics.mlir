module @jit__lambda attributes {jax.uses_shape_polymorphism = true, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x?x4xf32>) -> (tensor<2x4xf32> {jax.result_info = "result[0]"}, tensor<2x?x4xi32> {jax.result_info = "result[1]"}, tensor<2x?xf32> {jax.result_info = "result[2]"}, tensor<2x?xi32> {jax.result_info = "result[3]"}) {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<-4> : tensor<i32>
    %c_1 = stablehlo.constant dense<1> : tensor<i32>
    %0 = stablehlo.get_dimension_size %arg0, dim = 1 : (tensor<2x?x4xf32>) -> tensor<i32>
    %1 = stablehlo.compare GE, %0, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%1, %0) {api_version = 2 : i32, error_message = "Input shapes do not match the polymorphic shapes specification. Expected value >= 1 for dimension variable 'n'. Using the following polymorphic shapes specifications: args[0].shape = (2, n, 4). Obtained dimension variables: 'n' = {0} from specification 'n' for dimension args[0].shape[1] (= {0}), . Please see https://docs.jax.dev/en/latest/export/shape_poly.html#shape-assertion-errors for more details.", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
    %2 = stablehlo.convert %0 : tensor<i32>
    %3 = stablehlo.add %2, %c_0 : tensor<i32>
    %4 = stablehlo.compare GE, %3, %c, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %5 = stablehlo.convert %0 : tensor<i32>
    %6 = stablehlo.add %5, %c_0 : tensor<i32>
    stablehlo.custom_call @shape_assertion(%4, %6, %0) {api_version = 2 : i32, error_message = "Input shapes do not match the symbolic shape constraint n >= 4. Expected 'n - 4' to be greater or equal to 0, but found {0}.  Using the following polymorphic shapes specifications: args[0].shape = (2, n, 4). Obtained dimension variables: 'n' = {1} from specification 'n' for dimension args[0].shape[1] (= {1}), . Please see https://docs.jax.dev/en/latest/export/shape_poly.html#shape-assertion-errors for more details.", has_side_effect = true} : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
    %7:4 = call @_wrapped_jax_export_main(%0, %arg0) : (tensor<i32>, tensor<2x?x4xf32>) -> (tensor<2x4xf32>, tensor<2x?x4xi32>, tensor<2x?xf32>, tensor<2x?xi32>)
    return %7#0, %7#1, %7#2, %7#3 : tensor<2x4xf32>, tensor<2x?x4xi32>, tensor<2x?xf32>, tensor<2x?xi32>
  }
  func.func private @_wrapped_jax_export_main(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> (tensor<2x4xf32> {jax.result_info = "result[0]"}, tensor<2x?x4xi32> {jax.result_info = "result[1]"}, tensor<2x?xf32> {jax.result_info = "result[2]"}, tensor<2x?xi32> {jax.result_info = "result[3]"}) {
    %c = stablehlo.constant dense<-2> : tensor<i32>
    %c_0 = stablehlo.constant dense<1> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<0> : tensor<i32>
    %cst = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c_2 = stablehlo.constant dense<4> : tensor<1xi32>
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_4 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_4, %0, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %cst_3, %1, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %3 = stablehlo.compare EQ, %arg1, %2, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %4 = call @_where(%arg0, %3, %cst, %arg1) : (tensor<i32>, tensor<2x?x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = call @median(%arg0, %4) : (tensor<i32>, tensor<2x?x4xf32>) -> tensor<2x4xf32>
    %6 = call @argsort(%arg0, %4) : (tensor<i32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi32>
    %7 = stablehlo.broadcast_in_dim %c_1, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %8 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %9 = stablehlo.concatenate %c_4, %8, %c_0, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %10 = "stablehlo.dynamic_gather"(%4, %7, %9) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [2], start_index_map = [2]>, indices_are_sorted = true}> : (tensor<2x?x4xf32>, tensor<1xi32>, tensor<3xi32>) -> tensor<2x?xf32>
    %11 = stablehlo.convert %arg0 : tensor<i32>
    %12 = stablehlo.add %11, %c : tensor<i32>
    %13:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%10, %12) {api_version = 2 : i32} : (tensor<2x?xf32>, tensor<i32>) -> (tensor<2x?xf32>, tensor<2x?xi32>)
    return %5, %6, %13#0, %13#1 : tensor<2x4xf32>, tensor<2x?x4xi32>, tensor<2x?xf32>, tensor<2x?xi32>
  }
  func.func private @_where(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xi1>, %arg2: tensor<f32>, %arg3: tensor<2x?x4xf32>) -> tensor<2x?x4xf32> {
    %c = stablehlo.constant dense<4> : tensor<1xi32>
    %c_0 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.convert %arg2 : tensor<f32>
    %1 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %2 = stablehlo.concatenate %c_0, %1, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %3 = stablehlo.dynamic_broadcast_in_dim %0, %2, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %4 = stablehlo.select %arg1, %3, %arg3 : tensor<2x?x4xi1>, tensor<2x?x4xf32>
    return %4 : tensor<2x?x4xf32>
  }
  func.func private @median(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> tensor<2x4xf32> {
    %cst = stablehlo.constant dense<5.000000e-01> : tensor<f32>
    %0 = call @quantile(%arg0, %arg1, %cst) : (tensor<i32>, tensor<2x?x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    return %0 : tensor<2x4xf32>
  }
  func.func private @quantile(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>, %arg2: tensor<f32>) -> tensor<2x4xf32> {
    %cst = stablehlo.constant dense<5.000000e-01> : tensor<f32>
    %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %cst_2 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c = stablehlo.constant dense<false> : tensor<i1>
    %0 = stablehlo.compare NE, %arg1, %arg1, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %1 = stablehlo.reduce(%0 init: %c) applies stablehlo.or across dimensions = [1] : (tensor<2x?x4xi1>, tensor<i1>) -> tensor<2x4xi1>
    %2 = stablehlo.broadcast_in_dim %1, dims = [0, 2] : (tensor<2x4xi1>) -> tensor<2x1x4xi1>
    %3 = call @_where_0(%arg0, %2, %cst_2, %arg1) : (tensor<i32>, tensor<2x1x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %4 = "stablehlo.sort"(%3) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%arg3: tensor<f32>, %arg4: tensor<f32>):
      %23 = stablehlo.compare EQ, %arg3, %cst_1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %24 = stablehlo.select %23, %cst_1, %arg3 : tensor<i1>, tensor<f32>
      %25 = stablehlo.compare NE, %arg3, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %26 = stablehlo.select %25, %cst_2, %24 : tensor<i1>, tensor<f32>
      %27 = stablehlo.compare EQ, %arg4, %cst_1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %28 = stablehlo.select %27, %cst_1, %arg4 : tensor<i1>, tensor<f32>
      %29 = stablehlo.compare NE, %arg4, %arg4, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %30 = stablehlo.select %29, %cst_2, %28 : tensor<i1>, tensor<f32>
      %31 = stablehlo.compare LT, %26, %30, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %31 : tensor<i1>
    }) : (tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = stablehlo.convert %arg0 : (tensor<i32>) -> tensor<f32>
    %6 = stablehlo.subtract %5, %cst_0 : tensor<f32>
    %7 = stablehlo.multiply %arg2, %6 : tensor<f32>
    %8 = stablehlo.floor %7 : tensor<f32>
    %9 = stablehlo.ceil %7 : tensor<f32>
    %10 = stablehlo.subtract %5, %cst_0 : tensor<f32>
    %11 = stablehlo.clamp %cst_1, %8, %10 : tensor<f32>
    %12 = stablehlo.subtract %5, %cst_0 : tensor<f32>
    %13 = stablehlo.clamp %cst_1, %9, %12 : tensor<f32>
    %14 = stablehlo.convert %11 : (tensor<f32>) -> tensor<i32>
    %15 = stablehlo.convert %13 : (tensor<f32>) -> tensor<i32>
    %16 = stablehlo.broadcast_in_dim %14, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %17 = "stablehlo.gather"(%4, %16) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [1], start_index_map = [1]>, slice_sizes = array<i64: 2, 1, 4>}> : (tensor<2x?x4xf32>, tensor<1xi32>) -> tensor<2x4xf32>
    %18 = stablehlo.broadcast_in_dim %15, dims = [] : (tensor<i32>) -> tensor<1xi32>
    %19 = "stablehlo.gather"(%4, %18) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [1], start_index_map = [1]>, slice_sizes = array<i64: 2, 1, 4>}> : (tensor<2x?x4xf32>, tensor<1xi32>) -> tensor<2x4xf32>
    %20 = stablehlo.add %17, %19 : tensor<2x4xf32>
    %21 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %22 = stablehlo.multiply %20, %21 : tensor<2x4xf32>
    return %22 : tensor<2x4xf32>
  }
  func.func private @_where_0(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x1x4xi1>, %arg2: tensor<f32>, %arg3: tensor<2x?x4xf32>) -> tensor<2x?x4xf32> {
    %c = stablehlo.constant dense<4> : tensor<1xi32>
    %c_0 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.convert %arg2 : tensor<f32>
    %1 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %2 = stablehlo.concatenate %c_0, %1, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %3 = stablehlo.dynamic_broadcast_in_dim %arg1, %2, dims = [0, 1, 2] : (tensor<2x1x4xi1>, tensor<3xi32>) -> tensor<2x?x4xi1>
    %4 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %5 = stablehlo.concatenate %c_0, %4, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %6 = stablehlo.dynamic_broadcast_in_dim %0, %5, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %7 = stablehlo.select %3, %6, %arg3 : tensor<2x?x4xi1>, tensor<2x?x4xf32>
    return %7 : tensor<2x?x4xf32>
  }
  func.func private @argsort(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> tensor<2x?x4xi32> {
    %cst = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c = stablehlo.constant dense<4> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_1, %0, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_iota %1, dim = 1 : (tensor<3xi32>) -> tensor<2x?x4xi32>
    %3:2 = "stablehlo.sort"(%arg1, %2) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<i32>, %arg5: tensor<i32>):
      %4 = stablehlo.compare EQ, %arg2, %cst_0, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %5 = stablehlo.select %4, %cst_0, %arg2 : tensor<i1>, tensor<f32>
      %6 = stablehlo.compare NE, %arg2, %arg2, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %7 = stablehlo.select %6, %cst, %5 : tensor<i1>, tensor<f32>
      %8 = stablehlo.compare EQ, %arg3, %cst_0, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %9 = stablehlo.select %8, %cst_0, %arg3 : tensor<i1>, tensor<f32>
      %10 = stablehlo.compare NE, %arg3, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %11 = stablehlo.select %10, %cst, %9 : tensor<i1>, tensor<f32>
      %12 = stablehlo.compare LT, %7, %11, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %12 : tensor<i1>
    }) : (tensor<2x?x4xf32>, tensor<2x?x4xi32>) -> (tensor<2x?x4xf32>, tensor<2x?x4xi32>)
    return %3#1 : tensor<2x?x4xi32>
  }
}
