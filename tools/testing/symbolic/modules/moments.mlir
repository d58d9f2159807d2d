module @jit__lambda attributes {jax.uses_shape_polymorphism = true, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x?x4xf32>) -> (tensor<f32> {jax.result_info = "result[0]"}, tensor<2x4xf32> {jax.result_info = "result[1]"}, tensor<2x4xf32> {jax.result_info = "result[2]"}, tensor<2x4xi32> {jax.result_info = "result[3]"}) {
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
    %7:4 = call @_wrapped_jax_export_main(%0, %arg0) : (tensor<i32>, tensor<2x?x4xf32>) -> (tensor<f32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<2x4xi32>)
    return %7#0, %7#1, %7#2, %7#3 : tensor<f32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<2x4xi32>
  }
  func.func private @_wrapped_jax_export_main(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> (tensor<f32> {jax.result_info = "result[0]"}, tensor<2x4xf32> {jax.result_info = "result[1]"}, tensor<2x4xf32> {jax.result_info = "result[2]"}, tensor<2x4xi32> {jax.result_info = "result[3]"}) {
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<8> : tensor<i32>
    %cst_1 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c_2 = stablehlo.constant dense<4> : tensor<1xi32>
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_4 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_4, %0, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %cst_3, %1, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %3 = stablehlo.compare EQ, %arg1, %2, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %4 = call @_where(%arg0, %3, %cst_1, %arg1) : (tensor<i32>, tensor<2x?x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = stablehlo.convert %arg0 : tensor<i32>
    %6 = stablehlo.multiply %5, %c_0 : tensor<i32>
    %7 = stablehlo.convert %6 : (tensor<i32>) -> tensor<f32>
    %8 = stablehlo.reduce(%4 init: %cst_3) applies stablehlo.add across dimensions = [0, 1, 2] : (tensor<2x?x4xf32>, tensor<f32>) -> tensor<f32>
    %9 = stablehlo.divide %8, %7 : tensor<f32>
    %10 = call @_var(%arg0, %4, %c) : (tensor<i32>, tensor<2x?x4xf32>, tensor<i32>) -> tensor<2x4xf32>
    %11 = stablehlo.reduce(%4 init: %cst) applies stablehlo.maximum across dimensions = [1] : (tensor<2x?x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    %12 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %13 = stablehlo.maximum %12, %11 : tensor<2x4xf32>
    %14 = stablehlo.is_finite %13 : (tensor<2x4xf32>) -> tensor<2x4xi1>
    %15 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %16 = stablehlo.select %14, %13, %15 : tensor<2x4xi1>, tensor<2x4xf32>
    %17 = stablehlo.broadcast_in_dim %16, dims = [0, 2] : (tensor<2x4xf32>) -> tensor<2x1x4xf32>
    %18 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %19 = stablehlo.concatenate %c_4, %18, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %20 = stablehlo.dynamic_broadcast_in_dim %17, %19, dims = [0, 1, 2] : (tensor<2x1x4xf32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %21 = stablehlo.subtract %4, %20 : tensor<2x?x4xf32>
    %22 = stablehlo.exponential %21 : tensor<2x?x4xf32>
    %23 = stablehlo.reduce(%22 init: %cst_3) applies stablehlo.add across dimensions = [1] : (tensor<2x?x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    %24 = stablehlo.abs %23 : tensor<2x4xf32>
    %25 = stablehlo.log %24 : tensor<2x4xf32>
    %26 = stablehlo.add %25, %16 : tensor<2x4xf32>
    %27 = call @argmax(%arg0, %4) : (tensor<i32>, tensor<2x?x4xf32>) -> tensor<2x4xi32>
    return %9, %10, %26, %27 : tensor<f32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<2x4xi32>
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
  func.func private @_var(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>, %arg2: tensor<i32>) -> tensor<2x4xf32> {
    %cst = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c = stablehlo.constant dense<4> : tensor<1xi32>
    %c_0 = stablehlo.constant dense<2> : tensor<1xi32>
    %cst_1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.convert %arg0 : (tensor<i32>) -> tensor<f32>
    %1 = stablehlo.reduce(%arg1 init: %cst_1) applies stablehlo.add across dimensions = [1] : (tensor<2x?x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    %2 = stablehlo.broadcast_in_dim %1, dims = [0, 2] : (tensor<2x4xf32>) -> tensor<2x1x4xf32>
    %3 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<2x1x4xf32>
    %4 = stablehlo.divide %2, %3 : tensor<2x1x4xf32>
    %5 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %6 = stablehlo.concatenate %c_0, %5, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %7 = stablehlo.dynamic_broadcast_in_dim %4, %6, dims = [0, 1, 2] : (tensor<2x1x4xf32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %8 = stablehlo.subtract %arg1, %7 : tensor<2x?x4xf32>
    %9 = stablehlo.multiply %8, %8 : tensor<2x?x4xf32>
    %10 = stablehlo.convert %arg0 : (tensor<i32>) -> tensor<f32>
    %11 = stablehlo.convert %arg2 : (tensor<i32>) -> tensor<f32>
    %12 = stablehlo.subtract %10, %11 : tensor<f32>
    %13 = stablehlo.reduce(%9 init: %cst_1) applies stablehlo.add across dimensions = [1] : (tensor<2x?x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    %14 = stablehlo.broadcast_in_dim %12, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %15 = stablehlo.divide %13, %14 : tensor<2x4xf32>
    %16 = stablehlo.compare GT, %12, %cst_1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %17 = call @_where_0(%arg0, %16, %15, %cst) : (tensor<i32>, tensor<i1>, tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
    return %17 : tensor<2x4xf32>
  }
  func.func private @_where_0(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<i1>, %arg2: tensor<2x4xf32>, %arg3: tensor<f32>) -> tensor<2x4xf32> {
    %0 = stablehlo.convert %arg3 : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %2 = stablehlo.select %arg1, %arg2, %1 : tensor<i1>, tensor<2x4xf32>
    return %2 : tensor<2x4xf32>
  }
  func.func private @argmax(%arg0: tensor<i32>, %arg1: tensor<2x?x4xf32>) -> tensor<2x4xi32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %c_0 = stablehlo.constant dense<4> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_1, %0, %c_0, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_iota %1, dim = 1 : (tensor<3xi32>) -> tensor<2x?x4xi32>
    %3:2 = stablehlo.reduce(%arg1 init: %cst), (%2 init: %c) across dimensions = [1] : (tensor<2x?x4xf32>, tensor<2x?x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x4xf32>, tensor<2x4xi32>)
     reducer(%arg2: tensor<f32>, %arg4: tensor<f32>) (%arg3: tensor<i32>, %arg5: tensor<i32>)  {
      %4 = stablehlo.compare GT, %arg2, %arg4, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %5 = stablehlo.compare NE, %arg2, %arg2, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %6 = stablehlo.or %4, %5 : tensor<i1>
      %7 = stablehlo.compare EQ, %arg2, %arg4, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %8 = stablehlo.compare LT, %arg3, %arg5, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %9 = stablehlo.and %7, %8 : tensor<i1>
      %10 = stablehlo.or %6, %9 : tensor<i1>
      %11 = stablehlo.select %6, %arg2, %arg4 : tensor<i1>, tensor<f32>
      %12 = stablehlo.select %10, %arg3, %arg5 : tensor<i1>, tensor<i32>
      stablehlo.return %11, %12 : tensor<f32>, tensor<i32>
    }
    return %3#1 : tensor<2x4xi32>
  }
}
