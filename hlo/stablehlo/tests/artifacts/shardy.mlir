// Shardy's ops stay as they are beside VHLO's, with builtin types.
!m = tensor<8x4xf8E4M3FN>
!b = tensor<?xui8, #stablehlo.bounds<4>>
module attributes {mhlo.num_partitions = 8 : i32} {
  sdy.mesh @mesh = <["x"=2, "y"=4], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>
  sdy.mesh @"one device" = <[], device_ids=[3]>
  func.func @main(%x: !m {sdy.sharding = #sdy.sharding<@mesh, [{"y":(1)2, ?}p3, {?}], replicated={"x"}>}, %t: !stablehlo.token, %b: !b)
      -> (!m {sdy.sharding = #sdy.sharding<@mesh, [{}, {}], unreduced={"x"}>}, !stablehlo.token, !b) {
    %0 = stablehlo.negate %x {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}, {}]>]>} : !m
    %1 = sdy.sharding_constraint %0 <@mesh, [{"x"}, {}]> : !m
    sdy.sharding_group %1 group_id=5 : !m
    %2:2 = sdy.manual_computation(%1, %t) in_shardings=[<@mesh, [{"x"}, {}]>, <@mesh, []>] out_shardings=[<@mesh, [{"x"}, {}]>, <@mesh, []>] manual_axes={"x"} (%y: tensor<4x4xf8E4M3FN>, %u: !stablehlo.token) {
      %z = stablehlo.abs %y : tensor<4x4xf8E4M3FN>
      sdy.return %z, %u : tensor<4x4xf8E4M3FN>, !stablehlo.token
    } : (!m, !stablehlo.token) -> (!m, !stablehlo.token)
    %3 = sdy.propagation_barrier %2#0 allowed_direction=FORWARD : !m
    %4 = sdy.named_computation<"step">(%b) (%c: !b) {
      sdy.return %c : !b
    } : (!b) -> !b
    return %3, %2#1, %4 : !m, !stablehlo.token, !b
  }
}
