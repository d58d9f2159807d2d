"""Writes the cases in this folder: HLO that JAX does not export for the CPU, and XLA's results."""

import os
from pathlib import Path

import jax
import numpy as np
from jax import lax
from jax.extend.backend import get_backend
from jaxlib import _hlo, _jax
from numpy.typing import NDArray

Arrays = list[NDArray[np.generic]]

RNG_STATE = """HloModule rng_state

draw { ROOT state = u64[2] rng-get-and-update-state(), delta=7 }

branch {
  unused = s32[] parameter(0)
  ROOT state = u64[2] rng-get-and-update-state(), delta=-4611686018427387904
}

more {
  loop = (s32[], u64[7,6]) parameter(0)
  trip = s32[] get-tuple-element(loop), index=0
  trips = s32[] constant(7)
  ROOT more = pred[] compare(trip, trips), direction=LT
}

record {
  loop = (s32[], u64[7,6]) parameter(0)
  trip = s32[] get-tuple-element(loop), index=0
  log = u64[7,6] get-tuple-element(loop), index=1
  zero = s32[] constant(0)
  one = s32[] constant(1)
  parity = s32[] and(trip, one)
  carried = u64[2] rng-get-and-update-state(), delta=9223372036854775807
  called = u64[2] call(), to_apply=draw
  chosen = u64[2] conditional(parity, trip, trip), branch_computations={branch, branch}
  states = u64[6] concatenate(carried, called, chosen), dimensions={0}
  row = u64[1,6] reshape(states)
  longer = u64[7,6] dynamic-update-slice(log, row, trip, zero)
  next = s32[] add(trip, one)
  ROOT again = (s32[], u64[7,6]) tuple(next, longer)
}

ENTRY main {
  first = u64[2] call(), to_apply=draw
  second = u64[2] call(), to_apply=draw
  zero = s32[] constant(0)
  blank = u64[7,6] iota(), iota_dimension=0
  start = (s32[], u64[7,6]) tuple(zero, blank)
  end = (s32[], u64[7,6]) while(start), condition=more, body=record
  log = u64[7,6] get-tuple-element(end), index=1
  ROOT all = (u64[2], u64[2], u64[7,6]) tuple(first, second, log)
}
"""

# An eigenvector's phase is open, so only its magnitudes are compared. The two calls of Eigh
# differ in shape, since XLA gives all calls of one shape the options of the first.
LINEAR_ALGEBRA = """HloModule linear_algebra

ENTRY main {{
  tall = {type}[2,5,3] parameter(0)
  wide = {type}[2,4] parameter(1)
  square = {type}[2,1,4,4] parameter(2)
  qr = ({type}[2,5,3], {type}[2,3]) custom-call(tall), custom_call_target="Qr"
  packed = {type}[2,5,3] get-tuple-element(qr), index=0
  taus = {type}[2,3] get-tuple-element(qr), index=1
  zero = {type}[] constant({zero})
  full = {type}[2,5,5] pad(packed, zero), padding=0_0x0_0x0_2
  q = {type}[2,5,5] custom-call(full, taus),
      custom_call_target="ProductOfElementaryHouseholderReflectors"
  wide_qr = ({type}[2,4], {type}[2]) custom-call(wide), custom_call_target="Qr"
  wide_packed = {type}[2,4] get-tuple-element(wide_qr), index=0
  lower = ({type}[2,1,4,4], {real}[2,1,4]) custom-call(square), custom_call_target="Eigh",
      backend_config="1,1,100,1e-07"
  flat = {type}[2,4,4] reshape(square)
  upper = ({type}[2,4,4], {real}[2,4]) custom-call(flat), custom_call_target="Eigh",
      backend_config="0,1,100,1e-07"
  vectors = {type}[2,1,4,4] get-tuple-element(lower), index=0
  magnitudes = {real}[2,1,4,4] abs(vectors)
  lower_values = {real}[2,1,4] get-tuple-element(lower), index=1
  upper_values = {real}[2,4] get-tuple-element(upper), index=1
  ROOT all = tuple(packed, taus, q, wide_packed, magnitudes, lower_values, upper_values)
}}
"""


def write(name: str, text: str, inputs: Arrays, expected: Arrays) -> None:
    folder = Path(__file__).parent / name
    folder.mkdir(exist_ok=True)
    (folder / "module.hlo").write_text(text.rstrip() + "\n")
    if inputs:
        np.savez_compressed(folder / "inputs.npz", *inputs)
    np.savez_compressed(folder / "expected.npz", *expected)


def write_text_case(name: str, text: str, inputs: Arrays) -> None:
    proto = _hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
    cpu = get_backend("cpu")
    program = cpu.compile_and_load(_jax.mlir.hlo_to_stablehlo(proto), cpu.devices()[:1])
    results = program.execute([jax.device_put(array) for array in inputs])
    write(name, text, inputs, [np.asarray(result) for result in results])


def ragged_dots(x: jax.Array, w: jax.Array, y: jax.Array, sizes: jax.Array) -> list[jax.Array]:
    """x is [batch, 3, 7, depth], w is [depth, batch, 2, group], and y is [7, batch, 3, 2]."""
    numbers = lax.RaggedDotDimensionNumbers
    rows = numbers((([3], [0]), ([0], [1])), [2], [3])
    terms = numbers((([1, 2], [2, 0]), ([0], [1])), [2], [])
    batch = numbers((([1], [2]), ([0, 2], [1, 0])), [2], [])
    return [
        lax.ragged_dot_general(x, w, sizes, rows),
        lax.ragged_dot_general(x, w, sizes[1, 2], rows),
        lax.ragged_dot_general(x, y, sizes, terms),
        lax.ragged_dot_general(x, y, sizes[0, 1], terms),
        lax.ragged_dot_general(x, y, sizes[:, 0], batch),
    ]


def main() -> None:
    # XLA would compile a small loop as one kernel, in which all ops share one state of rng.
    os.environ["XLA_FLAGS"] = (
        "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=0"
    )
    random = np.random.default_rng(0)
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_traceback_in_locations_limit", 0)
    write_text_case("rng_state", RNG_STATE, [])

    types = [
        ("f32", "f32", "f4"),
        ("f64", "f64", "f8"),
        ("c64", "f32", "c8"),
        ("c128", "f64", "c16"),
    ]
    for name, real, dtype in types:
        matrices: Arrays = []
        for shape in [(2, 5, 3), (2, 4), (2, 1, 4, 4)]:
            parts = random.uniform(-1, 1, size=(2, *shape))
            matrices.append((parts[0] if name == real else parts[0] + 1j * parts[1]).astype(dtype))
        text = LINEAR_ALGEBRA.format(type=name, real=real, zero="0" if name == real else "(0, 0)")
        write_text_case(f"linear_algebra_{name}", text, matrices)

    # Some groups are empty, and together they may end before the last row or after it.
    shapes = [(2, 3, 7, 5), (5, 2, 2, 4), (7, 2, 3, 2)]
    inputs: Arrays = [random.integers(-4, 5, size=shape).astype("f4") for shape in shapes]
    inputs.append(random.integers(0, 4, size=(2, 3, 4)).astype("i4"))
    lowered = jax.jit(ragged_dots).trace(*inputs).lower(lowering_platforms=("tpu",))
    expected = [np.asarray(result) for result in jax.jit(ragged_dots)(*inputs)]
    write("ragged_dots", lowered.as_text("hlo"), inputs, expected)


if __name__ == "__main__":
    main()
