// Modules that between them use every part of the grammar.
#ifndef PICOHLO_HLO_TEXT_TESTS_SAMPLES_H_
#define PICOHLO_HLO_TEXT_TESTS_SAMPLES_H_

namespace picohlo {

// Exactly as the printer writes it.
inline constexpr const char* kPrintedSample =
    R"hlo(HloModule all, input_output_alias={ {1}: (0, {}, may-alias) }, num_partitions=4, frontend_attributes={a="}"}

sum {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = f32[] add(a, b)
}

ge {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = pred[] compare(a, b), direction=GE, type=TOTALORDER
}

keep {
  ROOT a = f32[] parameter(0)
}

never {
  a = f32[] parameter(0)
  ROOT c = pred[] constant(false)
}

ENTRY main {
  x = f32[1,4,4,2] parameter(0), sharding={devices=[1,2,2,1]<=[4]}, metadata={op_name="a\"b\\\012"}
  w = f32[2,2,1,2] parameter(1)
  loose = (f32[<=8,?], f32[*], token[], ()) parameter(2)
  zero = f32[] constant(0)
  i = s32[] constant(-7)
  pair = (c64[2], (pred[], u4[1,1])) constant(({(1, -inf), (nan(0x1), 0.5)}, (true, {{15}})))
  conv = f32[1,3,5,2] convolution(x, w), dim_labels=b01f_01io->b01f, window={size=2x2 stride=2x1 pad=0_0x-1_4 lhs_dilate=2x1 rhs_dilate=1x2 rhs_reversal=0x1}, feature_group_count=2
  pool = f32[1,2,2,2] reduce-window(x, zero), window={size=1x2x2x1 stride=1x2x2x1}, to_apply=sum
  back = f32[1,4,4,2] select-and-scatter(x, pool, zero), window={size=1x2x2x1 stride=1x2x2x1}, select=ge, scatter=sum
  row = f32[4] iota(), iota_dimension=0
  part = f32[2] slice(row), slice={[1:4:2]}
  wide = f32[3] pad(part, zero), padding=-1_1_1
  same = f32[] pad(zero, zero)
  flat = f32[2] broadcast(zero), dimensions={}
  total = f32[4] all-reduce(row), channel_id=1, replica_groups={{0,1},{2,3}}, use_global_device_ids=true, to_apply=sum
  norm = f32[1,4,4,2] batch-norm-inference(x, flat, flat, flat, flat), epsilon=1e-05, feature_index=3
  spectrum = c64[3] fft(row), fft_type=RFFT, fft_length={4}
  p = pred[] call(zero), to_apply=never, frontend_attributes={inlineable="false"}
  either = f32[] conditional(p, zero, zero), true_computation=keep, false_computation=keep
  any = f32[] conditional(i, zero), branch_computations={keep}
  loop = f32[] while(zero), condition=never, body=keep
  fused = f32[] fusion(zero), kind=kLoop, calls=keep
  t = token[] after-all()
  sent = token[] outfeed(row, t), outfeed_shape=f32[4], outfeed_config="\001"
  own = f32[] custom-call(row), custom_call_target="mine", literal=(s32[2] {1, 2}, f32[] 3), backend_config={k = 1 : i8}, called_computations={sum, ge}
  ROOT out = (f32[], f32[1,4,4,2]) tuple(own, norm)
}
)hlo";

// What other writers produce.
inline constexpr const char* kForeignSample =
    R"hlo(HloModule dump, is_scheduled=true, buffer_donor={ (0, {}) }, num_partitions=4, entry_computation_layout={(f32[2,3]{0,1}, /*index=1*/s32[2]{0})->f32[2,3]{1,0}}

FileNames
1 "a \"b\".py"

FunctionNames
1 "<module>"

FileLocations
1 {file_name_id=1 function_name_id=1 line=3 end_line=3 column=0 end_column=9}

StackFrames
1 {file_location_id=1 parent_frame_id=1}

ENTRY %main.9 (x: f32[2,3], at: s32[2]) -> f32[2,3] {
  %x = f32[2,3]{0,1:S(1)} parameter(0), parameter_replication={false}
  %at = s32[2]{0:T(128)} parameter(1) // A comment with a } in it.
  %bytes = u8[4,6]{0,1} bitcast(f32[2,3]{0,1} %x), metadata={op_type="t" op_name="jit(f)/view" stack_frame_id=1}
  %corner = dynamic-slice(%x, %at), dynamic_slice_sizes={1,1}, control-predecessors={%bytes}
  %old = (s32[], s32[1]) constant((s32[], s32[1]) (1, s32[1]{0} {2}))
  %a = f32[2,3] all-reduce(%x), channel_id=1, replica_groups=[2,2]<=[2,2]T(1,0), to_apply=%sum
  %b = f32[2,3] all-reduce(%a), channel_id=2, replica_groups=mesh['m'=4], device_ids=([2,2]T(1,0)) {'m':(2)2}, to_apply=%sum
  ROOT %y = f32[2,3]{1,0} fusion(%b), kind=kInput, calls=%fused, backend_config={"a":["}"]}
}

%fused (p: f32[2,3]) -> f32[2,3] {
  %p = f32[2,3]{1,0} parameter(0)
  %n = negate(%p)
}, execution_thread="main"

sum { a = f32[] parameter(0) b = f32[] parameter(1) c = add(a, b) }
)hlo";

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_TESTS_SAMPLES_H_
