module @jit__lambda attributes {jax.uses_shape_polymorphism = true, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x?x4xf32>) -> (tensor<2x?x4xf32> {jax.result_info = "result[0]"}, tensor<3x4x4xf32> {jax.result_info = "result[1]"}) {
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
    %7:2 = call @_wrapped_jax_export_main(%0, %arg0) : (tensor<i32>, tensor<2x?x4xf32>) -> (tensor<2x?x4xf32>, tensor<3x4x4xf32>)
    return %7#0, %7#1 : tensor<2x?x4xf32>, tensor<3x4x4xf32>
  }
  func.func private @_wrapped_jax_export_main(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> (tensor<2x?x4xf32> {jax.result_info = "result[0]"}, tensor<3x4x4xf32> {jax.result_info = "result[1]"}) {
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %c = stablehlo.constant dense<8> : tensor<i32>
    %cst_0 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
    %cst_1 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c_2 = stablehlo.constant dense<4> : tensor<1xi32>
    %cst_3 = stablehlo.constant dense<[[[-2.500000e-01, -1.250000e-01, 0.000000e+00, 1.250000e-01], [2.500000e-01, -2.500000e-01, -1.250000e-01, 0.000000e+00], [1.250000e-01, 2.500000e-01, -2.500000e-01, -1.250000e-01], [0.000000e+00, 1.250000e-01, 2.500000e-01, -2.500000e-01]], [[-1.250000e-01, 0.000000e+00, 1.250000e-01, 2.500000e-01], [-2.500000e-01, -1.250000e-01, 0.000000e+00, 1.250000e-01], [2.500000e-01, -2.500000e-01, -1.250000e-01, 0.000000e+00], [1.250000e-01, 2.500000e-01, -2.500000e-01, -1.250000e-01]], [[0.000000e+00, 1.250000e-01, 2.500000e-01, -2.500000e-01], [-1.250000e-01, 0.000000e+00, 1.250000e-01, 2.500000e-01], [-2.500000e-01, -1.250000e-01, 0.000000e+00, 1.250000e-01], [2.500000e-01, -2.500000e-01, -1.250000e-01, 0.000000e+00]]]> : tensor<3x4x4xf32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_5 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_5, %0, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %cst_4, %1, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %3 = stablehlo.compare EQ, %arg1, %2, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %4 = call @_where(%arg0, %3, %cst_1, %arg1) : (tensor<i32>, tensor<2x?x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = stablehlo.convolution(%4, %cst_3) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x?x4xf32>, tensor<3x4x4xf32>) -> tensor<2x?x4xf32>
    %6 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %7 = stablehlo.concatenate %c_5, %6, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %8 = stablehlo.dynamic_broadcast_in_dim %cst_0, %7, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %9 = stablehlo.multiply %8, %5 : tensor<2x?x4xf32>
    %10 = stablehlo.convert %arg0 : tensor<i32>
    %11 = stablehlo.multiply %10, %c : tensor<i32>
    %12 = stablehlo.convert %11 : (tensor<i32>) -> tensor<f32>
    %13 = stablehlo.divide %cst, %12 : tensor<f32>
    %14 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %15 = stablehlo.concatenate %c_5, %14, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %16 = stablehlo.dynamic_broadcast_in_dim %13, %15, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %17 = stablehlo.multiply %16, %9 : tensor<2x?x4xf32>
    %18 = stablehlo.convolution(%4, %17) dim_numbers = [f, 0, b]x[i, 0, o]->[0, b, f], window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<3x4x4xf32>
    %19 = stablehlo.reverse %cst_3, dims = [0] : tensor<3x4x4xf32>
    %20 = stablehlo.convolution(%17, %19) dim_numbers = [b, 0, f]x[0, o, i]->[b, 0, f], window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x?x4xf32>, tensor<3x4x4xf32>) -> tensor<2x?x4xf32>
    return %20, %18 : tensor<2x?x4xf32>, tensor<3x4x4xf32>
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
}
