"""Exports a JAX function with its weights. As a script: python export.py FOLDER."""

import sys
from collections.abc import Callable
from pathlib import Path

import jax
import numpy as np
from jax import export as jax_export


def export(
    folder: Path,
    function: Callable[..., object],
    weights: object,
    *inputs: object,
    shapes: str | None = None,
) -> None:
    """Writes `function(weights, *inputs)` as a case that `picohlo run` takes.

    `shapes`, such as "batch, ...", makes dimensions of every input symbolic.
    """
    # Without keep_unused, jit drops the arguments that go unused, and the rest shift.
    jitted = jax.jit(function, keep_unused=True)
    specs = jax_export.symbolic_args_specs(inputs, shapes)
    folder.mkdir(parents=True, exist_ok=True)
    exported = jax_export.export(jitted, platforms=["cpu"])(weights, *specs)
    (folder / "module.mlir").write_text(exported.mlir_module())
    expected = jitted(weights, *inputs)
    for name, tree in {"weights": weights, "inputs": inputs, "expected": expected}.items():
        # Through JAX, so that float64 and Python numbers get the types that the module has.
        np.savez(folder / f"{name}.npz", *map(jax.numpy.asarray, jax.tree.leaves(tree)))


def predict(weights: dict[str, jax.Array], x: jax.Array) -> jax.Array:
    return jax.nn.softmax(x @ weights["kernel"] + weights["bias"])


if __name__ == "__main__":
    random = np.random.default_rng(0)
    dense = {"kernel": random.normal(size=(16, 4)), "bias": random.normal(size=4)}
    export(Path(sys.argv[1]), predict, dense, random.normal(size=(2, 16)))
