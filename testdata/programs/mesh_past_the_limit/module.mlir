// One device runs an export for more devices than can be partitions.
module attributes {mhlo.num_partitions = 4096 : i32} {
  sdy.mesh @pod = <["data"=64, "model"=64]>
  func.func @main() -> tensor<4xi32> {
    %x = stablehlo.iota dim = 0 : tensor<4xi32>
    %y = stablehlo.multiply %x, %x {sdy.sharding = #sdy.sharding_per_value<[<@pod, [{"data"}]>]>} : tensor<4xi32>
    return %y : tensor<4xi32>
  }
}
