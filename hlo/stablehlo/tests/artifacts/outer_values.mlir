// Each kind of reducer, with %k and %table from outside.
!f = tensor<f32>
!i = tensor<i32>
!p = tensor<i1>
!m = tensor<3x4xf32>
func.func @main(%x: !m, %k: !f, %table: tensor<2x2xf32>)
    -> (tensor<4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x3xf32>, !m, !m, !m, !m) {
  // The outer values.
  %zero = stablehlo.constant dense<0.0> : !f
  %capped = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (!m, !f) -> tensor<4xf32>
    reducer(%a: !f, %b: !f) {
      %c = stablehlo.maximum %a, %b : !f
      %d = stablehlo.minimum %c, %k : !f
      stablehlo.return %d : !f
    }
  %pair:2 = stablehlo.reduce(%x init: %zero), (%x init: %zero) across dimensions = [1] : (!m, !m, !f, !f) -> (tensor<3xf32>, tensor<3xf32>)
    reducer(%a0: !f, %b0: !f) (%a1: !f, %b1: !f) {
      %c = stablehlo.add %a0, %b0 : !f
      %d = stablehlo.minimum %a1, %b1 : !f
      %e = stablehlo.negate %k : !f
      %g = stablehlo.maximum %d, %e : !f
      stablehlo.return %c, %g : !f, !f
    }
  %pooled = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 1]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.maximum %a, %b : !f
    %d = stablehlo.minimum %c, %k : !f
    stablehlo.return %d : !f
  }) : (!m, !f) -> tensor<3x3xf32>
  %where = stablehlo.constant dense<[2, 0, 7]> : tensor<3xi32>
  %scattered = "stablehlo.scatter"(%x, %where, %x) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.multiply %b, %k : !f
    %d = stablehlo.subtract %a, %c : !f
    stablehlo.return %d : !f
  }) : (!m, tensor<3xi32>, !m) -> !m
  %sorted = "stablehlo.sort"(%x) <{dimension = 1 : i64, is_stable = true}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.subtract %a, %k : !f
    %d = stablehlo.subtract %b, %k : !f
    %e = stablehlo.abs %c : !f
    %g = stablehlo.abs %d : !f
    %h = stablehlo.compare LT, %e, %g : (!f, !f) -> !p
    stablehlo.return %h : !p
  }) : (!m) -> !m
  %mapped = "stablehlo.map"(%x) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%a: !f):
    %row = stablehlo.convert %a : (!f) -> !i
    %column = stablehlo.constant dense<1> : !i
    %c = stablehlo.dynamic_slice %table, %row, %column, sizes = [1, 1] : (tensor<2x2xf32>, !i, !i) -> tensor<1x1xf32>
    %d = stablehlo.reshape %c : (tensor<1x1xf32>) -> !f
    %e = stablehlo.add %d, %k : !f
    stablehlo.return %e : !f
  }) : (!m) -> !m
  %spread = "stablehlo.select_and_scatter"(%x, %pooled, %k) <{window_dimensions = array<i64: 1, 3>, window_strides = array<i64: 1, 2>, padding = dense<[[0, 0], [2, 1]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.minimum %a, %k : !f
    %d = stablehlo.minimum %b, %k : !f
    %e = stablehlo.compare GE, %c, %d : (!f, !f) -> !p
    stablehlo.return %e : !p
  }, {
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.multiply %b, %k : !f
    %d = stablehlo.add %a, %c : !f
    stablehlo.return %d : !f
  }) : (!m, tensor<3x3xf32>, !f) -> !m
  return %capped, %pair#0, %pair#1, %pooled, %scattered, %sorted, %mapped, %spread
    : tensor<4xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x3xf32>, !m, !m, !m, !m
}
