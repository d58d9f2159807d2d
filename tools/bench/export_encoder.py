"""Exports a transformer encoder of BERT-mini's size, with a symbolic length: FOLDER.

It is the model of the `specialize` benchmark and of dynamic.py. It needs JAX.
"""

import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import export

LAYERS, WIDTH, HEADS, HIDDEN, VOCABULARY, POSITIONS = 4, 256, 4, 1024, 30522, 512
Weights = dict[str, jax.Array]


def make_weights() -> Weights:
    shapes = {"tokens": (VOCABULARY, WIDTH), "positions": (POSITIONS, WIDTH)}
    dense = {"pool": (WIDTH, WIDTH)}
    norms = ["input"]
    for i in range(LAYERS):
        dense |= {f"{name}{i}": (WIDTH, WIDTH) for name in ("query", "key", "value", "mix")}
        dense |= {f"up{i}": (WIDTH, HIDDEN), f"down{i}": (HIDDEN, WIDTH)}
        norms += [f"attention{i}", f"output{i}"]
    sizes: dict[str, tuple[int, ...]] = {**shapes, **dense}
    sizes |= {f"{name}_bias": shape[1:] for name, shape in dense.items()}
    sizes |= {f"{name}_{part}": (WIDTH,) for name in norms for part in ("scale", "shift")}
    random = np.random.default_rng(0)
    return {name: jnp.asarray(random.normal(0, 0.05, size)) for name, size in sizes.items()}


def encode(w: Weights, tokens: jax.Array) -> tuple[jax.Array, jax.Array]:
    batch, length = tokens.shape

    def dense(name: str, x: jax.Array) -> jax.Array:
        return x @ w[name] + w[f"{name}_bias"]

    def norm(name: str, x: jax.Array) -> jax.Array:
        centered = x - x.mean(-1, keepdims=True)
        scale = jax.lax.rsqrt(jnp.square(centered).mean(-1, keepdims=True) + 1e-12)
        return centered * scale * w[f"{name}_scale"] + w[f"{name}_shift"]

    x = norm("input", w["tokens"][tokens] + w["positions"][:length])
    for i in range(LAYERS):
        q, k, v = (
            dense(f"{name}{i}", x).reshape(batch, length, HEADS, -1)
            for name in ("query", "key", "value")
        )
        scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) * (WIDTH // HEADS) ** -0.5
        mixed = jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v).reshape(x.shape)
        x = norm(f"attention{i}", x + dense(f"mix{i}", mixed))
        x = norm(f"output{i}", x + dense(f"down{i}", jax.nn.gelu(dense(f"up{i}", x))))
    return x, jnp.tanh(dense("pool", x[:, 0]))


def main(folder: Path) -> None:
    weights = make_weights()
    shape = export.symbolic_shape("1, length", constraints=[f"length <= {POSITIONS}"])
    exported = export.export(jax.jit(encode))(weights, jax.ShapeDtypeStruct(shape, np.int32))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "module.mlir").write_text(exported.mlir_module())
    tokens = np.random.default_rng(1).integers(VOCABULARY, size=(1, 128), dtype=np.int32)
    np.savez(folder / "weights.npz", *jax.tree.leaves(weights))
    np.savez(folder / "inputs.npz", tokens)
    np.savez(folder / "expected.npz", *exported.call(weights, tokens))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
