// Programs in StableHLO, each with HLO that means the same.
#ifndef PICOHLO_HLO_STABLEHLO_TESTS_SAMPLES_H_
#define PICOHLO_HLO_STABLEHLO_TESTS_SAMPLES_H_

namespace picohlo::test {

// It goes in front of each sample.
inline constexpr char kTypeAliases[] =
    "!f = tensor<f32> !i = tensor<i32> !p = tensor<i1> !v = tensor<4xf32> !m = tensor<3x4xf32> "
    "!q = tensor<?xf32> !i1 = tensor<1xi32> !i2 = tensor<2xi32> ";

// It goes in front of each sample's HLO.
inline constexpr char kReducers[] = R"(
  sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = add(a, b) }
  less { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = compare(a, b), direction=LT }
)";

struct Sample {
  const char* name;
  const char* stablehlo;
  const char* hlo;
};

inline constexpr Sample kSamples[] = {
    {"pretty movement",
     R"(func.func @main(%x: !m, %v: !v, %i: !i) -> (tensor<2x9xf32>, tensor<2x2xf32>, tensor<2x4xi1>) {
       %zero = stablehlo.constant dense<0x3F800000> : !f
       %row = stablehlo.reshape %v : (!v) -> tensor<1x4xf32>
       %rows = stablehlo.broadcast_in_dim %row, dims = [0, 1] : (tensor<1x4xf32>) -> !m
       %sum = stablehlo.add %x, %rows : !m
       %t = stablehlo.transpose %sum, dims = [1, 0] : (!m) -> tensor<4x3xf32>
       %s = stablehlo.slice %t [0:4:2, 0:3] : (tensor<4x3xf32>) -> tensor<2x3xf32>
       %p = stablehlo.pad %s, %zero, low = [0, 1], high = [0, 3], interior = [0, 1] : (tensor<2x3xf32>, !f) -> tensor<2x9xf32>
       %d = stablehlo.dynamic_slice %x, %i, %i, sizes = [2, 2] : (!m, !i, !i) -> tensor<2x2xf32>
       %r = stablehlo.reduce_precision %d, format = e5m2 : tensor<2x2xf32>
       %b = stablehlo.broadcast %v, sizes = [2] : (!v) -> tensor<2x4xf32>
       %n = stablehlo.iota dim = 1 : tensor<2x4xf32>
       %c = stablehlo.compare GT, %b, %n, TOTALORDER : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xi1>
       return %p, %r, %c : tensor<2x9xf32>, tensor<2x2xf32>, tensor<2x4xi1> })",
     R"(ENTRY main { x = f32[3,4] parameter(0) v = f32[4] parameter(1) i = s32[] parameter(2)
       one = f32[] constant(1) rows = f32[3,4] broadcast(v), dimensions={1} a = add(x, rows)
       t = transpose(a), dimensions={1,0} s = slice(t), slice={[0:4:2], [0:3]}
       p = pad(s, one), padding=0_0x1_3_1 d = dynamic-slice(x, i, i), dynamic_slice_sizes={2,2}
       r = reduce-precision(d), exponent_bits=5, mantissa_bits=2
       b = f32[2,4] broadcast(v), dimensions={1} n = f32[2,4] iota(), iota_dimension=1
       c = compare(b, n), direction=GT, type=TOTALORDER ROOT all = tuple(p, r, c) })"},
    {"the generic form of old MHLO",
     R"("builtin.module"() ({ "func.func"() ({ ^bb0(%x: !m):
       %z = "mhlo.constant"() {value = dense<0.0> : !f} : () -> !f
       %s = "mhlo.slice"(%x) {start_indices = dense<[1, 0]> : tensor<2xi64>, limit_indices = dense<[3, 4]> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} : (!m) -> tensor<2x4xf32>
       %w = "mhlo.reduce_window"(%s, %z) ({ ^bb0(%a: !f, %b: !f):
         %c = "mhlo.add"(%a, %b) : (!f, !f) -> !f
         "mhlo.return"(%c) : (!f) -> ()
       }) {window_dimensions = dense<2> : tensor<2xi64>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>} : (tensor<2x4xf32>, !f) -> tensor<1x4xf32>
       %o = "mhlo.sort"(%w) ({ ^bb0(%a: !f, %b: !f):
         %c = "mhlo.compare"(%a, %b) {comparison_direction = #mhlo<comparison_direction LT>} : (!f, !f) -> !p
         "mhlo.return"(%c) : (!p) -> ()
       }) : (tensor<1x4xf32>) -> tensor<1x4xf32>
       "func.return"(%o) : (tensor<1x4xf32>) -> ()
     }) {function_type = (!m) -> tensor<1x4xf32>, sym_name = "forward"} : () -> () }) : () -> ())",
     R"(ENTRY main { x = f32[3,4] parameter(0) z = f32[] constant(0)
       s = slice(x), slice={[1:3], [0:4]}
       w = reduce-window(s, z), window={size=2x2 pad=0_0x1_0}, to_apply=sum
       ROOT o = sort(w), dimensions={1}, to_apply=less })"},
    {"constants",
     R"(func.func @main() -> (tensor<2xf32>, tensor<10xi1>, tensor<3xi1>, tensor<2xi4>, tensor<2x2xi8>, tensor<2xcomplex<f32>>, tensor<0x2xui8>, tensor<2xi16>, tensor<3xbf16>) {
       %hex = stablehlo.constant dense<"0x0000803F000000c0"> : tensor<2xf32>
       %packed = stablehlo.constant dense<"0x0502"> : tensor<10xi1>
       %bytes = stablehlo.constant dense<"0x010001"> : tensor<3xi1>
       %narrow = stablehlo.constant dense<"0xFD03"> : tensor<2xi4>
       %signless = arith.constant dense<[[255, -128], [0x7F, 0]]> : tensor<2x2xi8>
       %splat = stablehlo.constant dense<(1.5e+00,0xFF800000)> : tensor<2xcomplex<f32>>
       %none = stablehlo.constant dense<> : tensor<0x2xui8>
       %blob = stablehlo.constant dense_resource<w.0> : tensor<2xi16>
       %one = stablehlo.constant dense<"0x803F"> : tensor<3xbf16>
       return %hex, %packed, %bytes, %narrow, %signless, %splat, %none, %blob, %one : tensor<2xf32>, tensor<10xi1>, tensor<3xi1>, tensor<2xi4>, tensor<2x2xi8>, tensor<2xcomplex<f32>>, tensor<0x2xui8>, tensor<2xi16>, tensor<3xbf16> }
     {-# dialect_resources: { builtin: { unused: "0x04000000", w.0: "0x020000000700FFFF" } } #-})",
     R"(ENTRY main { a = f32[2] constant({1, -2}) b = pred[10] constant({1,0,1,0,0,0,0,0,0,1})
       c = pred[3] constant({1,0,1}) d = s4[2] constant({-3, 3})
       e = s8[2,2] constant({{-1, -128}, {127, 0}}) f = c64[2] constant({(1.5, -inf), (1.5, -inf)})
       g = u8[0,2] constant({}) h = s16[2] constant({7, -1}) i = bf16[3] constant({1, 1, 1})
       ROOT all = tuple(a, b, c, d, e, f, g, h, i) })"},
    {"regions that capture, and a function that comes later",
     R"(module @m { func.func public @main(%x: !v, %y: !v, %k: !i) -> !v {
       %zero = stablehlo.constant dense<0> : !i
       %one = stablehlo.constant dense<1> : !i
       %three = stablehlo.add %one, %one : !i
       %r:2 = stablehlo.while(%i = %zero, %a = %x) : !i, !v
       cond { %go = stablehlo.compare LE, %i, %three, SIGNED : (!i, !i) -> !p
              stablehlo.return %go : !p }
       do { %b = "stablehlo.case"(%i) ({ %go = func.call @"twice over"(%a) : (!v) -> !v
                                         stablehlo.return %go : !v },
                                       { %go = stablehlo.subtract %a, %y : !v
                                         stablehlo.return %go : !v }) : (!i) -> !v
            %n = stablehlo.add %i, %one : !i
            stablehlo.return %n, %b : !i, !v }
       return %r#1 : !v }
     func.func private @declared(!v) -> !v
     func.func private @"twice over"(%x: !v) -> !v {
       %y = stablehlo.composite "my.twice" %x {decomposition = @twice} : (!v) -> !v
       return %y : !v }
     func.func private @twice(%x: !v) -> !v { %y = stablehlo.add %x, %x : !v
       return %y : !v } })",
     R"(ENTRY main { x = f32[4] parameter(0) y = f32[4] parameter(1) k = s32[] parameter(2)
       a = add(x, x) b = subtract(a, y) ROOT c = subtract(b, y) })"},
    {"reductions",
     R"(func.func @main(%x: !m, %h: tensor<4xf16>) -> (!v, !v, !v, !f) {
       %z = stablehlo.constant dense<0.0> : !f
       %a = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0] : (!m, !f) -> !v
       %y = chlo.square %x : !m -> !m
       %b:2 = stablehlo.reduce(%x init: %z), (%y init: %z) across dimensions = [0] : (!m, !m, !f, !f) -> (!v, !v)
         reducer(%x0: !f, %x1: !f) (%y0: !f, %y1: !f) {
           %s = stablehlo.add %x0, %x1 : !f
           %t = stablehlo.add %y0, %y1 : !f
           stablehlo.return %s, %t : !f, !f }
       %hz = stablehlo.constant dense<0.0> : tensor<f16>
       %wide = "stablehlo.reduce"(%h, %hz) <{dimensions = array<i64: 0>}> ({ ^bb0(%p: !f, %q: !f):
           %s = stablehlo.add %p, %q : !f
           stablehlo.return %s : !f }) : (tensor<4xf16>, tensor<f16>) -> !f
       return %a, %b#0, %b#1, %wide : !v, !v, !v, !f })",
     R"(ENTRY main { x = f32[3,4] parameter(0) h = f16[4] parameter(1) z = f32[] constant(0)
       a = reduce(x, z), dimensions={0}, to_apply=sum y = multiply(x, x)
       b = reduce(y, z), dimensions={0}, to_apply=sum w = f32[4] convert(h)
       c = reduce(w, z), dimensions={0}, to_apply=sum ROOT all = tuple(a, a, b, c) })"},
    {"products",
     R"(func.func @main(%x: !m, %v: !v, %t: tensor<2x3x4xf32>, %k: tensor<2x4x5xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>, tensor<3x2xf32>, tensor<2x5x2xf32>) {
       %a = stablehlo.dot %x, %v, precision = [HIGH, HIGH] : (!m, !v) -> tensor<3xf32>
       %b = "stablehlo.dot_general"(%x, %x) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>}> : (!m, !m) -> tensor<3xf32>
       %c = stablehlo.unary_einsum %t, config = "abc->cb" : (tensor<2x3x4xf32>) -> tensor<4x3xf32>
       %d = stablehlo.einsum %t, %k, config = "abc,acd->ba" : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<3x2xf32>
       %e = stablehlo.convolution(%t, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {stride = [2], pad = [[1, 0]], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x5x2xf32>
       return %a, %b, %c, %d, %e : tensor<3xf32>, tensor<3xf32>, tensor<4x3xf32>, tensor<3x2xf32>, tensor<2x5x2xf32> })",
     R"(ENTRY main { x = f32[3,4] parameter(0) v = f32[4] parameter(1) t = f32[2,3,4] parameter(2)
       k = f32[2,4,5] parameter(3) z = f32[] constant(0)
       a = dot(x, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}
       xx = multiply(x, x) b = reduce(xx, z), dimensions={1}, to_apply=sum
       ts = reduce(t, z), dimensions={0}, to_apply=sum c = transpose(ts), dimensions={1,0}
       p = dot(t, k), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_contracting_dims={1}
       ps = reduce(p, z), dimensions={2}, to_apply=sum d = transpose(ps), dimensions={1,0}
       e = convolution(t, k), window={size=2 stride=2 pad=1_0 rhs_reversal=1}, dim_labels=b0f_0io->bf0
       ROOT all = tuple(a, b, c, d, e) })"},
    {"a ragged product",
     R"(func.func @main(%x: !m, %w: tensor<2x4x1xf32>) -> tensor<3x1xf32> {
       %sizes = stablehlo.constant dense<[2, 1]> : !i2
       %y = "chlo.ragged_dot"(%x, %w, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (!m, tensor<2x4x1xf32>, !i2) -> tensor<3x1xf32>
       return %y : tensor<3x1xf32> })",
     R"(ENTRY main { x = f32[3,4] parameter(0) w = f32[2,4,1] parameter(1)
       all = f32[3,2,1] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={1}
       a = slice(all), slice={[0:2], [0:1], [0:1]} b = slice(all), slice={[2:3], [1:2], [0:1]}
       c = concatenate(a, b), dimensions={0} ROOT y = f32[3,1] reshape(c) })"},
    {"indexing, and ops that JAX wraps",
     R"(func.func @main(%x: !m, %v: !v) -> (tensor<3x2xf32>, !m, !m, tensor<3x2xf32>, tensor<2xf32>) {
       %i = stablehlo.constant dense<[3, 1]> : !i2
       %a = "stablehlo.torch_index_select"(%x, %i) {dim = -1 : i64, batch_dims = 0 : i64} : (!m, !i2) -> tensor<3x2xf32>
       %b = chlo.broadcast_multiply %x, %v : (!m, !v) -> !m
       %c = stablehlo.custom_call @mhlo.erf(%x) {mhlo.attributes = {}, mhlo.version = 1 : i64} : (!m) -> !m
       %d:2 = stablehlo.composite "chlo.top_k" %x {composite_attributes = {k = 2 : i64}, decomposition = @unused} : (!m) -> (tensor<3x2xf32>, tensor<3x2xi32>)
       %e = "stablehlo.gather"(%v, %i) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (!v, !i2) -> tensor<2xf32>
       %f:2 = stablehlo.optimization_barrier %b, %c : !m, !m
       return %a, %f#0, %f#1, %d#0, %e : tensor<3x2xf32>, !m, !m, tensor<3x2xf32>, tensor<2xf32> })",
     R"(ENTRY main { x = f32[3,4] parameter(0) v = f32[4] parameter(1)
       odd = slice(x), slice={[0:3], [1:4:2]} a = reverse(odd), dimensions={1}
       rows = f32[3,4] broadcast(v), dimensions={1} b = multiply(x, rows) c = erf(x)
       top = topk(x), k=2 d = get-tuple-element(top), index=0
       some = slice(v), slice={[1:4:2]} e = reverse(some), dimensions={0}
       ROOT all = tuple(a, b, c, d, e) })"},
    {"a constant like a bounded array, and a composite that broadcasts",
     R"(!b = tensor<?xf32, #stablehlo.bounds<4>>
     func.func @main(%x: !b, %v: !v) -> (!b, !v) {
       %a = "chlo.constant_like"(%x) <{value = 1.5 : f32}> : (!b) -> !b
       %one = stablehlo.constant dense<1.0> : !f
       %c = stablehlo.composite "chlo.broadcast_add" %v, %one {decomposition = @add} : (!v, !f) -> !v
       return %a, %c : !b, !v }
     func.func private @add(%v: !v, %s: !f) -> !v {
       %c = chlo.broadcast_add %v, %s : (!v, !f) -> !v
       return %c : !v })",
     R"(ENTRY main { x = f32[<=4] parameter(0) v = f32[4] parameter(1)
       all = f32[4] constant({1.5, 1.5, 1.5, 1.5}) n = get-dimension-size(x), dimensions={0}
       a = set-dimension-size(all, n), dimensions={0} ones = f32[4] constant({1, 1, 1, 1})
       c = add(v, ones) ROOT both = tuple(a, c) })"},
    {"bounds",
     R"(!b = tensor<?x4xf32, #stablehlo.bounds<3, ?>>
     func.func @main(%x: !b, %v: !v) -> (!v, !i, tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>) {
       %z = stablehlo.constant dense<0.0> : !f
       %e = stablehlo.abs %x : !b
       %s = stablehlo.reduce(%e init: %z) applies stablehlo.add across dimensions = [0] : (!b, !f) -> !v
       %n = stablehlo.get_dimension_size %x, dim = 0 : (!b) -> !i
       %c = stablehlo.set_dimension_size %v, %n, dim = 0 : (!v, !i) -> tensor<?xf32, #stablehlo.bounds<4>>
       return %s, %n, %c : !v, !i, tensor<?xf32, #stablehlo.bounds<4>> })",
     R"(ENTRY main { x = f32[<=3,4] parameter(0) v = f32[4] parameter(1) z = f32[] constant(0)
       e = abs(x) s = reduce(e, z), dimensions={0}, to_apply=sum
       n = get-dimension-size(x), dimensions={0} c = set-dimension-size(v, n), dimensions={0}
       ROOT all = tuple(s, n, c) })"},
};

// It has every kind of annotation.
inline constexpr char kAnnotated[] = R"(#loc1 = loc("x")
module @jit_f attributes {mhlo.num_partitions = 2 : i32, mhlo.num_replicas = 1 : i32} {
  sdy.mesh @mesh = <["a"=2]>
  func.func public @main(%x: !v {tf.aliasing_output = 1 : i32, mhlo.sharding = "{devices=[2]<=[2]}"} loc(#loc1),
                         %y: !v {jax.buffer_donor = true, sdy.sharding = #sdy.sharding<@mesh, [{"a"}]>} loc("w[\22k\22]"),
                         %t: !stablehlo.token) -> (!v {mhlo.sharding = "{replicated}"}, !v) {
    %0 = stablehlo.negate %x : !v loc(#loc3)
    %1 = sdy.sharding_constraint %0 <@mesh, [{?}]> : !v loc("f.py":3:7 to :9)
    %2 = sdy.manual_computation(%1) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{"a"}]>] manual_axes={"a"} (%z: tensor<2xf32>) {
      %4 = "stablehlo.collective_permute"(%z) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
      sdy.return %4 : tensor<2xf32>
    } : (!v) -> !v
    call @log(%y, %t) : (!v, !stablehlo.token) -> ()
    return %2, %y : !v, !v
  }
  func.func private @log(%y: !v, %t: !stablehlo.token) {
    %0:2 = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (!v, !stablehlo.token)
    %1 = "stablehlo.outfeed"(%y, %0#0, %0#1) : (!v, !v, !stablehlo.token) -> !stablehlo.token
    stablehlo.custom_call @note(%y) {backend_config = "a\22b", has_side_effect = true} : (!v) -> ()
    return
  }
} loc(unknown)
#loc2 = loc("jit(f)/neg"(#loc1))
#loc3 = loc(callsite(#loc2 at #loc1))
)";

}  // namespace picohlo::test

#endif  // PICOHLO_HLO_STABLEHLO_TESTS_SAMPLES_H_
