// Ops that need sizes, other devices or the host, so that only their import is compared.
!f = tensor<f32>
!v = tensor<4xf32>
!q = tensor<?xf32>
!b = tensor<?xf32, #stablehlo.bounds<4>>
!n = tensor<1xi32>
module attributes {mhlo.num_partitions = 2 : i32, mhlo.frontend_attributes = {note = "a\22b\\"}} {
  func.func @main(%v: !v {tf.aliasing_output = 0 : i32, mhlo.sharding = "{devices=[2]<=[2]}"}, %q: !q, %n: !n, %size: tensor<i32>, %token: !stablehlo.token, %z: !f, %k: tensor<1x1x1xf32>, %edges: tensor<1x2xi32>)
      -> (!v, tensor<8xf32>, tensor<2xf32>, !v, !v, !q, !q, !q, !q, !b, !stablehlo.token, tensor<1x?x1xf32>, !v) {
    %sum = "stablehlo.all_reduce"(%v) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.add %a, %b : !f
      stablehlo.return %c : !f
    }) : (!v) -> !v
    %all = "stablehlo.all_gather"(%v) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 2, type = 1>, replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>, use_global_device_ids}> : (!v) -> tensor<8xf32>
    %half = "stablehlo.reduce_scatter"(%v) <{scatter_dimension = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 3, type = 1>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
    ^bb0(%a: !f, %b: !f):
      %c = stablehlo.maximum %a, %b : !f
      stablehlo.return %c : !f
    }) : (!v) -> tensor<2xf32>
    %mixed = "stablehlo.all_to_all"(%v) <{split_dimension = 0 : i64, concat_dimension = 0 : i64, split_count = 2 : i64, channel_handle = #stablehlo.channel_handle<handle = 4, type = 1>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (!v) -> !v
    %swapped = "stablehlo.collective_permute"(%v) <{channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>, source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}> : (!v) -> !v
    %count = stablehlo.dynamic_iota %n, dim = 0 : (!n) -> !q
    %filled = stablehlo.dynamic_broadcast_in_dim %z, %n, dims = [] : (!f, !n) -> !q
    %picked = "stablehlo.dynamic_gather"(%q, %n, %n) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>, indices_are_sorted = true}> : (!q, !n, !n) -> !q
    %random = stablehlo.rng %z, %z, %n, distribution = NORMAL : (!f, !f, !n) -> !q
    %bounded = stablehlo.set_dimension_size %v, %size, dim = 0 : (!v, tensor<i32>) -> !b
    %in:2 = "stablehlo.infeed"(%token) <{infeed_config = "in"}> : (!stablehlo.token) -> (!v, !stablehlo.token)
    %out = "stablehlo.outfeed"(%in#0, %in#1) <{outfeed_config = "out"}> : (!v, !stablehlo.token) -> !stablehlo.token
    %convolved = "stablehlo.dynamic_conv"(%k, %k, %edges) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 2>, rhs_dilation = array<i64: 3>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}> : (tensor<1x1x1xf32>, tensor<1x1x1xf32>, tensor<1x2xi32>) -> tensor<1x?x1xf32>
    %foreign = stablehlo.custom_call @foreign(%v) {has_side_effect = true, mhlo.backend_config = {"a b" = -2 : i32, dims = dense<[1, 2]> : tensor<2xi64>, mode = 76 : ui8, on = true, scale = 1.5 : f32, text = "\0A}"}} : (!v) -> !v
    return %sum, %all, %half, %mixed, %swapped, %count, %filled, %picked, %random, %bounded, %out, %convolved, %foreign
      : !v, tensor<8xf32>, tensor<2xf32>, !v, !v, !q, !q, !q, !q, !b, !stablehlo.token, tensor<1x?x1xf32>, !v
  }
}
