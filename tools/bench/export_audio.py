"""Exports a 1-D convolutional model of sound, with a symbolic number of frames: FOLDER.

It is a small acoustic model: a strided stem, residual blocks of dilated convolutions, and a
classifier of their mean over time. It needs JAX.
"""

import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import export

BANDS, WIDTH, CLASSES, DILATIONS = 80, 256, 32, (1, 2, 4, 1)
Weights = dict[str, jax.Array]


def make_weights() -> Weights:
    shapes: dict[str, tuple[int, ...]]
    shapes = {"stem": (5, BANDS, WIDTH), "down": (3, WIDTH, WIDTH), "classes": (WIDTH, CLASSES)}
    for i in range(len(DILATIONS)):
        shapes |= {f"wide{i}": (3, WIDTH, WIDTH), f"mix{i}": (1, WIDTH, WIDTH)}
    shapes |= {f"{name}_bias": shape[-1:] for name, shape in shapes.items()}
    random = np.random.default_rng(0)
    return {name: jnp.asarray(random.normal(0, 0.03, shape)) for name, shape in shapes.items()}


def classify(w: Weights, frames: jax.Array) -> jax.Array:
    def convolve(name: str, x: jax.Array, stride: int = 1, dilation: int = 1) -> jax.Array:
        layout = ("NWC", "WIO", "NWC")
        y = jax.lax.conv_general_dilated(x, w[name], [stride], "SAME", [1], [dilation], layout)
        return y + w[f"{name}_bias"]

    x = jax.nn.relu(convolve("stem", frames))
    x = jax.nn.relu(convolve("down", x, stride=2))
    for i, dilation in enumerate(DILATIONS):
        x = x + convolve(f"mix{i}", jax.nn.relu(convolve(f"wide{i}", x, dilation=dilation)))
    return x.mean(1) @ w["classes"] + w["classes_bias"]


def main(folder: Path) -> None:
    weights = make_weights()
    shape = export.symbolic_shape(f"1, frames, {BANDS}")
    exported = export.export(jax.jit(classify))(weights, jax.ShapeDtypeStruct(shape, np.float32))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "module.mlir").write_text(exported.mlir_module())
    frames = np.random.default_rng(1).normal(size=(1, 128, BANDS)).astype(np.float32)
    np.savez(folder / "weights.npz", *jax.tree.leaves(weights))
    np.savez(folder / "inputs.npz", frames)
    np.savez(folder / "expected.npz", exported.call(weights, frames))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
