"""Writes the files of this folder. From the top folder: python -m testdata.exports.generate."""

import collections
import dataclasses
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.extend
import jax.numpy as jnp
import numpy as np
from flax import linen as nn
from jax import export
from jax._src import effects
from jax.interpreters import mlir

from examples.export.export import save_tree

FOLDER = Path(__file__).parent
Tree = Any


def write(name: str, exported: export.Exported, vjp_order: int = 0) -> None:
    (FOLDER / f"{name}.jaxexport").write_bytes(exported.serialize(vjp_order))


class Net(nn.Module):  # type: ignore[misc]
    """A dozen layers of one shape, whose names sort otherwise than they run."""

    @nn.compact  # type: ignore[untyped-decorator]
    def __call__(self, x: jax.Array) -> Tree:
        self.param("spare", nn.initializers.ones, (8, 8), jnp.bfloat16)
        for _ in range(12):
            layer = nn.Dense(8, param_dtype=jnp.bfloat16, bias_init=nn.initializers.normal(0.5))
            x = x + jnp.tanh(layer(x))
        return {"best": x.argmax(axis=1), "logits": x}


def net() -> None:
    x = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32)
    variables = Net().init(jax.random.key(0), x)
    batch = jax.ShapeDtypeStruct(export.symbolic_shape("batch, 8"), x.dtype)
    write("net", export.export(jax.jit(Net().apply), platforms=["cpu"])(variables, batch))
    save_tree(variables, FOLDER / "net.safetensors")
    np.savez(FOLDER / "net_inputs.npz", x=x)
    save_tree({"x": x}, FOLDER / "net_inputs.safetensors")
    save_tree(Net().apply(variables, x), FOLDER / "net_expected.safetensors")


class Pair(NamedTuple):
    low: Tree
    high: Tree


@jax.tree_util.register_dataclass
@dataclasses.dataclass
class Box:
    inner: Tree
    spare: Tree


def trees() -> None:
    """Each leaf that is used gives one decimal digit of the result."""
    export.register_namedtuple_serialization(Pair, serialized_name="Pair")
    export.register_pytree_node_serialization(
        Box, serialized_name="Box", serialize_auxdata=lambda _: b"", deserialize_auxdata=tuple
    )

    def digits(x: Tree, nothing: None, params: Tree, key: Tree, *, last: Tree) -> Tree:
        ordered, pair = params["ordered"], params["pair"]
        used = [x, params["box"].inner, params["list"][1], ordered["z"], ordered["a"], *pair, last]
        total = sum(leaf * 10**place for place, leaf in enumerate(reversed(used)))
        return Pair({"total": total}, [x, None, x])

    one = np.int32(1)
    params = {
        "box": Box(one * 2, one * 0),
        "list": [np.zeros((2, 3), np.float32), one * 3],
        "ordered": collections.OrderedDict(z=one * 4, a=one * 5),
        "pair": Pair(one * 6, one * 7),
    }
    exporter = export.export(jax.jit(digits), platforms=["cpu"])
    write("trees", exporter(one, None, params, jax.random.key(0), last=one))
    save_tree(params, FOLDER / "trees.safetensors")
    np.savez(FOLDER / "trees_inputs.npz", last=one * 8, key=np.zeros(2, np.uint32), x=one)


def platforms() -> None:
    def where(x: jax.Array) -> Tree:
        return jax.lax.platform_dependent(x, cpu=lambda x: x + 1, default=lambda x: x + 2)

    x = jax.ShapeDtypeStruct(export.symbolic_shape("n"), np.float32)
    write("platforms", export.export(jax.jit(where), platforms=["tpu", "cpu", "cuda"])(x))
    write("tpu", export.export(jax.jit(where), platforms=["tpu"])(x))


@dataclasses.dataclass(frozen=True)
class Ordered(effects.Effect):  # type: ignore[misc]
    pass


def tokens() -> None:
    """An ordered effect puts a token before the arguments, and one before the results."""
    effects.ordered_effects.add_type(Ordered)
    effects.lowerable_effects.add_type(Ordered)
    touch = jax.extend.core.Primitive("touch")
    touch.def_effectful_abstract_eval(lambda x: (x, {Ordered()}))

    def lower(context: Tree, x: Tree) -> Tree:
        context.set_tokens_out(context.tokens_in)
        return [x]

    mlir.register_lowering(touch, lower)
    jitted = jax.jit(lambda unused, x, y: touch.bind(x) - y, donate_argnames="y")
    x = np.zeros(2, np.float32)
    write("tokens", export.export(jitted, platforms=["cuda", "cpu"])(x, x, x))


def derivatives() -> None:
    square = export.export(jax.jit(lambda x: x * x), platforms=["cpu"])(np.zeros(2, np.float32))
    write("derivatives", square, vjp_order=2)


def packed() -> None:
    def project(params: Tree, x: jax.Array) -> jax.Array:
        for name in ("first", "second"):
            x = x @ params[name].astype(x.dtype)
        return x[:, :3] + params["odd"].astype(x.dtype)

    random = np.random.default_rng(0)
    params = {
        "first": random.integers(-8, 8, (8, 96)).astype(jnp.int4),
        "second": random.integers(0, 16, (96, 64)).astype(jnp.uint4),
        "odd": np.array([-8, 7, -1]).astype(jnp.int4),
    }
    x = random.integers(-2, 3, (1, 8)).astype(np.float32)
    write("packed", export.export(jax.jit(project), platforms=["cpu"])(params, x))

    def pack(weight: Tree) -> Tree:
        bits = weight.astype(np.uint8) & 15
        bits = np.append(bits, np.uint8(0)) if bits.size % 2 else bits
        return bits[..., 0::2] | bits[..., 1::2] << 4

    save_tree(jax.tree.map(pack, params), FOLDER / "packed.safetensors")
    save_tree({"x": x}, FOLDER / "packed_inputs.safetensors")
    save_tree({"result": project(params, x)}, FOLDER / "packed_expected.safetensors")


if __name__ == "__main__":
    # Locations would otherwise hold the paths of this machine.
    jax.config.update("jax_traceback_in_locations_limit", 0)
    for make in (net, trees, platforms, tokens, derivatives, packed):
        make()
