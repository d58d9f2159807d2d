module @jit__lambda attributes {jax.uses_shape_polymorphism = true, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x?x4xf32>) -> (tensor<2x4xf32> {jax.result_info = "result[0]"}, tensor<?x2x4xf32> {jax.result_info = "result[1]"}, tensor<?x4xf32> {jax.result_info = "result[2]"}, tensor<2x?x4xf32> {jax.result_info = "result[3]"}) {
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
    %7:4 = call @_wrapped_jax_export_main(%0, %arg0) : (tensor<i32>, tensor<2x?x4xf32>) -> (tensor<2x4xf32>, tensor<?x2x4xf32>, tensor<?x4xf32>, tensor<2x?x4xf32>)
    return %7#0, %7#1, %7#2, %7#3 : tensor<2x4xf32>, tensor<?x2x4xf32>, tensor<?x4xf32>, tensor<2x?x4xf32>
  }
  func.func private @_wrapped_jax_export_main(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> (tensor<2x4xf32> {jax.result_info = "result[0]"}, tensor<?x2x4xf32> {jax.result_info = "result[1]"}, tensor<?x4xf32> {jax.result_info = "result[2]"}, tensor<2x?x4xf32> {jax.result_info = "result[3]"}) {
    %c = stablehlo.constant dense<1> : tensor<i32>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %cst = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c_1 = stablehlo.constant dense<4> : tensor<1xi32>
    %cst_2 = stablehlo.constant dense<[[-2.500000e-01, -1.250000e-01, 0.000000e+00, 1.250000e-01], [2.500000e-01, -2.500000e-01, -1.250000e-01, 0.000000e+00], [1.250000e-01, 2.500000e-01, -2.500000e-01, -1.250000e-01], [0.000000e+00, 1.250000e-01, 2.500000e-01, -2.500000e-01]]> : tensor<4x4xf32>
    %cst_3 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_4 = stablehlo.constant dense<2> : tensor<i32>
    %c_5 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_5, %0, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %cst_3, %1, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %3 = stablehlo.compare EQ, %arg1, %2, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %4 = call @_where(%arg0, %3, %cst, %arg1) : (tensor<i32>, tensor<2x?x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
    %6 = stablehlo.transpose %4, dims = [1, 0, 2] : (tensor<2x?x4xf32>) -> tensor<?x2x4xf32>
    %7 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %8 = stablehlo.concatenate %7, %c_5, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %9 = stablehlo.dynamic_broadcast_in_dim %cst_3, %8, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<?x2x4xf32>
    %10:5 = stablehlo.while(%iterArg = %6, %iterArg_6 = %cst_2, %iterArg_7 = %c_0, %iterArg_8 = %5, %iterArg_9 = %9) : tensor<?x2x4xf32>, tensor<4x4xf32>, tensor<i32>, tensor<2x4xf32>, tensor<?x2x4xf32>
    cond {
      %18 = stablehlo.compare LT, %iterArg_7, %arg0, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    } do {
      %18 = stablehlo.subtract %arg0, %iterArg_7 : tensor<i32>
      %19 = stablehlo.subtract %18, %c : tensor<i32>
      %20 = func.call @dynamic_index_in_dim(%arg0, %iterArg, %19) : (tensor<i32>, tensor<?x2x4xf32>, tensor<i32>) -> tensor<2x4xf32>
      %21:2 = func.call @closed_call(%arg0, %iterArg_6, %iterArg_8, %20) : (tensor<i32>, tensor<4x4xf32>, tensor<2x4xf32>, tensor<2x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>)
      %22 = func.call @dynamic_update_index_in_dim(%arg0, %iterArg_9, %21#1, %19) : (tensor<i32>, tensor<?x2x4xf32>, tensor<2x4xf32>, tensor<i32>) -> tensor<?x2x4xf32>
      %23 = stablehlo.add %iterArg_7, %c : tensor<i32>
      stablehlo.return %iterArg, %iterArg_6, %23, %21#0, %22 : tensor<?x2x4xf32>, tensor<4x4xf32>, tensor<i32>, tensor<2x4xf32>, tensor<?x2x4xf32>
    }
    %11 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %12 = stablehlo.concatenate %11, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %13 = stablehlo.dynamic_broadcast_in_dim %cst_3, %12, dims = [] : (tensor<f32>, tensor<2xi32>) -> tensor<?x4xf32>
    %14 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %15 = stablehlo.concatenate %c_5, %14, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %16 = stablehlo.dynamic_broadcast_in_dim %cst_3, %15, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %17:5 = stablehlo.while(%iterArg = %4, %iterArg_6 = %cst_2, %iterArg_7 = %c_0, %iterArg_8 = %13, %iterArg_9 = %16) : tensor<2x?x4xf32>, tensor<4x4xf32>, tensor<i32>, tensor<?x4xf32>, tensor<2x?x4xf32>
    cond {
      %18 = stablehlo.compare LT, %iterArg_7, %c_4, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    } do {
      %18 = func.call @dynamic_index_in_dim_0(%arg0, %iterArg, %iterArg_7) : (tensor<i32>, tensor<2x?x4xf32>, tensor<i32>) -> tensor<?x4xf32>
      %19:2 = func.call @closed_call_1(%arg0, %iterArg_6, %iterArg_8, %18) : (tensor<i32>, tensor<4x4xf32>, tensor<?x4xf32>, tensor<?x4xf32>) -> (tensor<?x4xf32>, tensor<?x4xf32>)
      %20 = func.call @dynamic_update_index_in_dim_2(%arg0, %iterArg_9, %19#1, %iterArg_7) : (tensor<i32>, tensor<2x?x4xf32>, tensor<?x4xf32>, tensor<i32>) -> tensor<2x?x4xf32>
      %21 = stablehlo.add %iterArg_7, %c : tensor<i32>
      stablehlo.return %iterArg, %iterArg_6, %21, %19#0, %20 : tensor<2x?x4xf32>, tensor<4x4xf32>, tensor<i32>, tensor<?x4xf32>, tensor<2x?x4xf32>
    }
    return %10#3, %10#4, %17#3, %17#4 : tensor<2x4xf32>, tensor<?x2x4xf32>, tensor<?x4xf32>, tensor<2x?x4xf32>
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
  func.func private @dynamic_index_in_dim(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<?x2x4xf32>, %arg2: tensor<i32>) -> tensor<2x4xf32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.dynamic_slice %arg1, %arg2, %c, %c, sizes = [1, 2, 4] : (tensor<?x2x4xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<1x2x4xf32>
    %1 = stablehlo.reshape %0 : (tensor<1x2x4xf32>) -> tensor<2x4xf32>
    return %1 : tensor<2x4xf32>
  }
  func.func private @closed_call(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<4x4xf32>, %arg2: tensor<2x4xf32>, %arg3: tensor<2x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
    %0 = stablehlo.dot_general %arg2, %arg1, contracting_dims = [1] x [0] : (tensor<2x4xf32>, tensor<4x4xf32>) -> tensor<2x4xf32>
    %1 = stablehlo.add %0, %arg3 : tensor<2x4xf32>
    %2 = stablehlo.tanh %1 : tensor<2x4xf32>
    return %2, %2 : tensor<2x4xf32>, tensor<2x4xf32>
  }
  func.func private @dynamic_update_index_in_dim(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<?x2x4xf32>, %arg2: tensor<2x4xf32>, %arg3: tensor<i32>) -> tensor<?x2x4xf32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.broadcast_in_dim %arg2, dims = [1, 2] : (tensor<2x4xf32>) -> tensor<1x2x4xf32>
    %1 = stablehlo.dynamic_update_slice %arg1, %0, %arg3, %c, %c : (tensor<?x2x4xf32>, tensor<1x2x4xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?x2x4xf32>
    return %1 : tensor<?x2x4xf32>
  }
  func.func private @dynamic_index_in_dim_0(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>, %arg2: tensor<i32>) -> tensor<?x4xf32> {
    %c = stablehlo.constant dense<2> : tensor<1xi32>
    %c_0 = stablehlo.constant dense<0> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<4> : tensor<1xi32>
    %c_2 = stablehlo.constant dense<0> : tensor<i32>
    %c_3 = stablehlo.constant dense<1> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_3, %0, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.concatenate %c_0, %c_0, %c_0, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %3 = stablehlo.reshape %arg2 : (tensor<i32>) -> tensor<1xi32>
    %4 = stablehlo.reshape %c_2 : (tensor<i32>) -> tensor<1xi32>
    %5 = stablehlo.reshape %c_2 : (tensor<i32>) -> tensor<1xi32>
    %6 = stablehlo.concatenate %3, %4, %5, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %7 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %8 = stablehlo.concatenate %c, %7, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %9 = stablehlo.subtract %8, %1 : tensor<3xi32>
    %10 = stablehlo.clamp %2, %6, %9 : tensor<3xi32>
    %11 = stablehlo.add %10, %1 : tensor<3xi32>
    %12 = stablehlo.concatenate %c_3, %c_3, %c_3, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %13 = stablehlo.real_dynamic_slice %arg1, %10, %11, %12 : (tensor<2x?x4xf32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<1x?x4xf32>
    %14 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %15 = stablehlo.concatenate %14, %c_1, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %16 = stablehlo.dynamic_reshape %13, %15 : (tensor<1x?x4xf32>, tensor<2xi32>) -> tensor<?x4xf32>
    return %16 : tensor<?x4xf32>
  }
  func.func private @closed_call_1(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<4x4xf32>, %arg2: tensor<?x4xf32>, %arg3: tensor<?x4xf32>) -> (tensor<?x4xf32>, tensor<?x4xf32>) {
    %0 = stablehlo.dot_general %arg2, %arg1, contracting_dims = [1] x [0] : (tensor<?x4xf32>, tensor<4x4xf32>) -> tensor<?x4xf32>
    %1 = stablehlo.add %0, %arg3 : tensor<?x4xf32>
    %2 = stablehlo.tanh %1 : tensor<?x4xf32>
    return %2, %2 : tensor<?x4xf32>, tensor<?x4xf32>
  }
  func.func private @dynamic_update_index_in_dim_2(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>, %arg2: tensor<?x4xf32>, %arg3: tensor<i32>) -> tensor<2x?x4xf32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %c_0 = stablehlo.constant dense<4> : tensor<1xi32>
    %c_1 = stablehlo.constant dense<1> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_1, %0, %c_0, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %arg2, %1, dims = [1, 2] : (tensor<?x4xf32>, tensor<3xi32>) -> tensor<1x?x4xf32>
    %3 = stablehlo.dynamic_update_slice %arg1, %2, %arg3, %c, %c : (tensor<2x?x4xf32>, tensor<1x?x4xf32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x?x4xf32>
    return %3 : tensor<2x?x4xf32>
  }
}
