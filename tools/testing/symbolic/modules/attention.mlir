module @jit__lambda attributes {jax.uses_shape_polymorphism = true, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x?x4xf32>) -> (tensor<2x?x4xf32> {jax.result_info = "result[0]"}) {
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
    %7 = call @_wrapped_jax_export_main(%0, %arg0) : (tensor<i32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    return %7 : tensor<2x?x4xf32>
  }
  func.func private @_wrapped_jax_export_main(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x?x4xf32>) -> (tensor<2x?x4xf32> {jax.result_info = "result[0]"}) {
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %cst_0 = stablehlo.constant dense<-2.38197633E+38> : tensor<f32>
    %c = stablehlo.constant dense<true> : tensor<i1>
    %cst_1 = stablehlo.constant dense<0.707106769> : tensor<f32>
    %c_2 = stablehlo.constant dense<1> : tensor<1xi32>
    %cst_3 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
    %c_4 = stablehlo.constant dense<4> : tensor<1xi32>
    %cst_5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %c_6 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.concatenate %c_6, %0, %c_4, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %2 = stablehlo.dynamic_broadcast_in_dim %cst_5, %1, dims = [] : (tensor<f32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    %3 = stablehlo.compare EQ, %arg1, %2, FLOAT : (tensor<2x?x4xf32>, tensor<2x?x4xf32>) -> tensor<2x?x4xi1>
    %4 = call @_where(%arg0, %3, %cst_3, %arg1) : (tensor<i32>, tensor<2x?x4xi1>, tensor<f32>, tensor<2x?x4xf32>) -> tensor<2x?x4xf32>
    %5 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %6 = stablehlo.concatenate %c_6, %5, %c_6, %c_6, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %7 = stablehlo.dynamic_reshape %4, %6 : (tensor<2x?x4xf32>, tensor<4xi32>) -> tensor<2x?x2x2xf32>
    %8 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %9 = stablehlo.concatenate %c_6, %8, %c_6, %c_2, %c_6, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %10 = stablehlo.dynamic_reshape %7, %9 : (tensor<2x?x2x2xf32>, tensor<5xi32>) -> tensor<2x?x2x1x2xf32>
    %11 = stablehlo.dot_general %10, %7, batching_dims = [0, 2] x [0, 2], contracting_dims = [4] x [3] : (tensor<2x?x2x1x2xf32>, tensor<2x?x2x2xf32>) -> tensor<2x2x?x1x?xf32>
    %12 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %13 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %14 = stablehlo.concatenate %c_6, %c_6, %12, %c_2, %13, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %15 = stablehlo.dynamic_broadcast_in_dim %cst_1, %14, dims = [] : (tensor<f32>, tensor<5xi32>) -> tensor<2x2x?x1x?xf32>
    %16 = stablehlo.multiply %11, %15 : tensor<2x2x?x1x?xf32>
    %17 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %18 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %19 = stablehlo.concatenate %c_6, %c_6, %17, %18, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %20 = stablehlo.dynamic_broadcast_in_dim %c, %19, dims = [] : (tensor<i1>, tensor<4xi32>) -> tensor<2x2x?x?xi1>
    %21 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %22 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %23 = stablehlo.concatenate %21, %22, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %24 = stablehlo.dynamic_broadcast_in_dim %c, %23, dims = [] : (tensor<i1>, tensor<2xi32>) -> tensor<?x?xi1>
    %25 = call @tril(%arg0, %24) : (tensor<i32>, tensor<?x?xi1>) -> tensor<?x?xi1>
    %26 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %27 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %28 = stablehlo.concatenate %c_2, %c_2, %26, %27, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %29 = stablehlo.dynamic_broadcast_in_dim %25, %28, dims = [2, 3] : (tensor<?x?xi1>, tensor<4xi32>) -> tensor<1x1x?x?xi1>
    %30 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %31 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %32 = stablehlo.concatenate %c_6, %c_6, %30, %31, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %33 = stablehlo.dynamic_broadcast_in_dim %29, %32, dims = [0, 1, 2, 3] : (tensor<1x1x?x?xi1>, tensor<4xi32>) -> tensor<2x2x?x?xi1>
    %34 = stablehlo.and %20, %33 : tensor<2x2x?x?xi1>
    %35 = call @_where_0(%arg0, %34, %16, %cst_0) : (tensor<i32>, tensor<2x2x?x?xi1>, tensor<2x2x?x1x?xf32>, tensor<f32>) -> tensor<1x2x2x?x?xf32>
    %36 = stablehlo.reduce(%35 init: %cst) applies stablehlo.maximum across dimensions = [4] : (tensor<1x2x2x?x?xf32>, tensor<f32>) -> tensor<1x2x2x?xf32>
    %37 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %38 = stablehlo.concatenate %c_2, %c_6, %c_6, %37, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %39 = stablehlo.dynamic_broadcast_in_dim %cst, %38, dims = [] : (tensor<f32>, tensor<4xi32>) -> tensor<1x2x2x?xf32>
    %40 = stablehlo.maximum %39, %36 : tensor<1x2x2x?xf32>
    %41 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %42 = stablehlo.concatenate %c_2, %c_6, %c_6, %41, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %43 = stablehlo.dynamic_broadcast_in_dim %40, %42, dims = [0, 1, 2, 3] : (tensor<1x2x2x?xf32>, tensor<5xi32>) -> tensor<1x2x2x?x1xf32>
    %44 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %45 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %46 = stablehlo.concatenate %c_2, %c_6, %c_6, %44, %45, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %47 = stablehlo.dynamic_broadcast_in_dim %43, %46, dims = [0, 1, 2, 3, 4] : (tensor<1x2x2x?x1xf32>, tensor<5xi32>) -> tensor<1x2x2x?x?xf32>
    %48 = stablehlo.subtract %35, %47 : tensor<1x2x2x?x?xf32>
    %49 = stablehlo.exponential %48 : tensor<1x2x2x?x?xf32>
    %50 = stablehlo.reduce(%49 init: %cst_5) applies stablehlo.add across dimensions = [4] : (tensor<1x2x2x?x?xf32>, tensor<f32>) -> tensor<1x2x2x?xf32>
    %51 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %52 = stablehlo.concatenate %c_2, %c_6, %c_6, %51, %c_2, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %53 = stablehlo.dynamic_broadcast_in_dim %50, %52, dims = [0, 1, 2, 3] : (tensor<1x2x2x?xf32>, tensor<5xi32>) -> tensor<1x2x2x?x1xf32>
    %54 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %55 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %56 = stablehlo.concatenate %c_2, %c_6, %c_6, %54, %55, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %57 = stablehlo.dynamic_broadcast_in_dim %53, %56, dims = [0, 1, 2, 3, 4] : (tensor<1x2x2x?x1xf32>, tensor<5xi32>) -> tensor<1x2x2x?x?xf32>
    %58 = stablehlo.divide %49, %57 : tensor<1x2x2x?x?xf32>
    %59 = stablehlo.dot_general %7, %58, batching_dims = [0, 2] x [1, 2], contracting_dims = [1] x [4] : (tensor<2x?x2x2xf32>, tensor<1x2x2x?x?xf32>) -> tensor<2x2x2x1x?xf32>
    %60 = stablehlo.transpose %59, dims = [3, 0, 4, 1, 2] : (tensor<2x2x2x1x?xf32>) -> tensor<1x2x?x2x2xf32>
    %61 = stablehlo.transpose %60, dims = [1, 2, 3, 0, 4] : (tensor<1x2x?x2x2xf32>) -> tensor<2x?x2x1x2xf32>
    %62 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %63 = stablehlo.concatenate %c_6, %62, %c_6, %c_6, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %64 = stablehlo.dynamic_reshape %61, %63 : (tensor<2x?x2x1x2xf32>, tensor<4xi32>) -> tensor<2x?x2x2xf32>
    %65 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %66 = stablehlo.concatenate %c_6, %65, %c_4, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
    %67 = stablehlo.dynamic_reshape %64, %66 : (tensor<2x?x2x2xf32>, tensor<3xi32>) -> tensor<2x?x4xf32>
    return %67 : tensor<2x?x4xf32>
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
  func.func private @tril(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<?x?xi1>) -> tensor<?x?xi1> {
    %c = stablehlo.constant dense<false> : tensor<i1>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %3 = stablehlo.dynamic_iota %2, dim = 0 : (tensor<2xi32>) -> tensor<?x?xi32>
    %4 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %5 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %6 = stablehlo.concatenate %4, %5, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %7 = stablehlo.dynamic_broadcast_in_dim %c_0, %6, dims = [] : (tensor<i32>, tensor<2xi32>) -> tensor<?x?xi32>
    %8 = stablehlo.add %3, %7 : tensor<?x?xi32>
    %9 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %10 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %11 = stablehlo.concatenate %9, %10, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %12 = stablehlo.dynamic_iota %11, dim = 1 : (tensor<2xi32>) -> tensor<?x?xi32>
    %13 = stablehlo.compare GE, %8, %12, SIGNED : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi1>
    %14 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %15 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %16 = stablehlo.concatenate %14, %15, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %17 = stablehlo.dynamic_broadcast_in_dim %c, %16, dims = [] : (tensor<i1>, tensor<2xi32>) -> tensor<?x?xi1>
    %18 = stablehlo.select %13, %arg1, %17 : tensor<?x?xi1>, tensor<?x?xi1>
    return %18 : tensor<?x?xi1>
  }
  func.func private @_where_0(%arg0: tensor<i32> {jax.global_constant = "n"}, %arg1: tensor<2x2x?x?xi1>, %arg2: tensor<2x2x?x1x?xf32>, %arg3: tensor<f32>) -> tensor<1x2x2x?x?xf32> {
    %c = stablehlo.constant dense<1> : tensor<1xi32>
    %c_0 = stablehlo.constant dense<2> : tensor<1xi32>
    %0 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %2 = stablehlo.concatenate %c_0, %c_0, %0, %1, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
    %3 = stablehlo.dynamic_broadcast_in_dim %arg3, %2, dims = [] : (tensor<f32>, tensor<4xi32>) -> tensor<2x2x?x?xf32>
    %4 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %5 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %6 = stablehlo.concatenate %c, %c_0, %c_0, %4, %5, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %7 = stablehlo.dynamic_broadcast_in_dim %arg1, %6, dims = [1, 2, 3, 4] : (tensor<2x2x?x?xi1>, tensor<5xi32>) -> tensor<1x2x2x?x?xi1>
    %8 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %9 = stablehlo.reshape %arg0 : (tensor<i32>) -> tensor<1xi32>
    %10 = stablehlo.concatenate %c, %c_0, %c_0, %8, %9, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xi32>
    %11 = stablehlo.dynamic_broadcast_in_dim %3, %10, dims = [1, 2, 3, 4] : (tensor<2x2x?x?xf32>, tensor<5xi32>) -> tensor<1x2x2x?x?xf32>
    %12 = stablehlo.transpose %arg2, dims = [3, 0, 1, 2, 4] : (tensor<2x2x?x1x?xf32>) -> tensor<1x2x2x?x?xf32>
    %13 = stablehlo.select %7, %12, %11 : tensor<1x2x2x?x?xi1>, tensor<1x2x2x?x?xf32>
    return %13 : tensor<1x2x2x?x?xf32>
  }
}
