// Ops on static arrays, all of which version 0.9.0 has.
!f = tensor<f32>
!i = tensor<i32>
!v = tensor<4xf32>
!m = tensor<3x4xf32>
!s = tensor<4x4xf32>
module @arrays {
  func.func public @main(%x: !m loc("params['w']"), %v: !v {jax.arg_info = "bias"}, %i: !i, %t: tensor<2x5x4xf32>)
      -> (tensor<2x9xf32>, tensor<2x2xf32>, tensor<2x4xi1>, tensor<2x3x2xf32>, tensor<2x4xf32>, !m, !m, !v, tensor<3xf32>, !s, tensor<3xcomplex<f32>>, !m, tensor<3x2xf32>, tensor<3x3xf32>, tensor<3xui32>) {
    %zero = stablehlo.constant dense<0.0> : !f
    %rows = stablehlo.broadcast_in_dim %v, dims = [1] : (!v) -> !m
    %sum = stablehlo.add %x, %rows : !m loc(callsite("jit(f)/add"("f.py":3:4) at "g.py":9:1))
    %flipped = stablehlo.transpose %sum, dims = [1, 0] : (!m) -> tensor<4x3xf32> loc("f.py":7:12 to :20)
    %slice = stablehlo.slice %flipped [0:4:2, 0:3] : (tensor<4x3xf32>) -> tensor<2x3xf32> loc(fused["first", "second"])
    %padded = stablehlo.pad %slice, %zero, low = [0, 1], high = [0, 3], interior = [0, 1] : (tensor<2x3xf32>, !f) -> tensor<2x9xf32>
    %part = stablehlo.dynamic_slice %x, %i, %i, sizes = [2, 2] : (!m, !i, !i) -> tensor<2x2xf32>
    %grown = stablehlo.exponential %part : tensor<2x2xf32>
    %rounded = stablehlo.reduce_precision %grown, format = e5m2 : tensor<2x2xf32>
    %twice = stablehlo.broadcast %v, sizes = [2] : (!v) -> tensor<2x4xf32>
    %count = stablehlo.iota dim = 1 : tensor<2x4xf32>
    %above = stablehlo.compare GT, %twice, %count, TOTALORDER : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xi1>
    %kernel = stablehlo.slice %t [0:2, 0:3, 0:2] : (tensor<2x5x4xf32>) -> tensor<2x3x2xf32>
    %signal = stablehlo.slice %t [0:2, 0:5, 0:3] : (tensor<2x5x4xf32>) -> tensor<2x5x3xf32>
    %convolved = stablehlo.convolution(%signal, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[f, 0, b], window = {stride = [3], pad = [[1, 0]], lhs_dilate = [2], rhs_dilate = [3], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x5x3xf32>, tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
    %where = stablehlo.constant dense<[2, 0]> : tensor<2xi32>
    %picked = "stablehlo.gather"(%x, %where) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (!m, tensor<2xi32>) -> tensor<2x4xf32>
    %scattered = "stablehlo.scatter"(%x, %where, %twice) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = true}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.subtract %a, %b : !f
      stablehlo.return %c : !f
    }) : (!m, tensor<2xi32>, tensor<2x4xf32>) -> !m
    %pooled = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 2, 1>, window_strides = array<i64: 1, 2>, window_dilations = array<i64: 2, 1>, padding = dense<[[0, 2], [0, 0]]> : tensor<2x2xi64>}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.maximum %a, %b : !f
      stablehlo.return %c : !f
    }) : (!m, !f) -> tensor<3x2xf32>
    %spread = "stablehlo.select_and_scatter"(%x, %pooled, %zero) <{window_dimensions = array<i64: 1, 3>, window_strides = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.compare GE, %a, %b : (!f, !f) -> tensor<i1>
      stablehlo.return %c : tensor<i1>
    }, {
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.add %a, %b : !f
      stablehlo.return %c : !f
    }) : (!m, tensor<3x2xf32>, !f) -> !m
    %sorted = "stablehlo.sort"(%x) <{dimension = 0 : i64, is_stable = true}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.compare LT, %a, %b : (!f, !f) -> tensor<i1>
      stablehlo.return %c : tensor<i1>
    }) : (!m) -> !m
    %total = stablehlo.reduce(%sorted init: %zero) applies stablehlo.add across dimensions = [0] : (!m, !f) -> !v
    %backwards = stablehlo.reverse %total, dims = [0] : !v
    %looped = func.call @loop(%backwards, %v) : (!v, !v) -> !v
    %product = stablehlo.dot_general %x, %sum, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, HIGHEST] : (!m, !m) -> tensor<3xf32>
    %row = stablehlo.reshape %v : (!v) -> tensor<1x4xf32>
    %square = stablehlo.concatenate %x, %row, dim = 0 : (!m, tensor<1x4xf32>) -> !s
    %solved = "stablehlo.triangular_solve"(%square, %square) <{left_side = true, lower = false, unit_diagonal = true, transpose_a = #stablehlo<transpose TRANSPOSE>}> : (!s, !s) -> !s
    %spectrum = stablehlo.fft %v, type = RFFT, length = [4] : (!v) -> tensor<3xcomplex<f32>>
    %variance = stablehlo.abs %v : !v
    %normal = "stablehlo.batch_norm_inference"(%x, %v, %v, %v, %variance) <{epsilon = 0.1 : f32, feature_index = 1 : i64}> : (!m, !v, !v, !v, !v) -> !m
    %gram = stablehlo.dot_general %x, %sum, contracting_dims = [1] x [1] : (!m, !m) -> tensor<3x3xf32>
    %seed = stablehlo.constant dense<[7, 9]> : tensor<2xui64>
    %state, %bits = stablehlo.rng_bit_generator %seed, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
    %both = stablehlo.add %scattered, %spread : !m
    return %padded, %rounded, %above, %convolved, %picked, %both, %sorted, %looped, %product, %solved, %spectrum, %normal, %pooled, %gram, %bits
      : tensor<2x9xf32>, tensor<2x2xf32>, tensor<2x4xi1>, tensor<2x3x2xf32>, tensor<2x4xf32>, !m, !m, !v, tensor<3xf32>, !s, tensor<3xcomplex<f32>>, !m, tensor<3x2xf32>, tensor<3x3xf32>, tensor<3xui32>
  }
  func.func private @loop(%x: !v, %y: !v) -> !v {
    %zero = stablehlo.constant dense<0> : !i
    %one = stablehlo.constant dense<1> : !i
    %r:2 = stablehlo.while(%i = %zero, %a = %x) : !i, !v
    cond {
      %go = stablehlo.compare LE, %i, %one, SIGNED : (!i, !i) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %b = "stablehlo.case"(%i) ({
        %c = stablehlo.multiply %a, %y : !v
        stablehlo.return %c : !v
      }, {
        %c = stablehlo.subtract %a, %x : !v
        stablehlo.return %c : !v
      }) : (!i) -> !v
      %next = stablehlo.add %i, %one : !i
      stablehlo.return %next, %b : !i, !v
    }
    return %r#1 : !v
  }
}
