"""Exports a JAX function with its weights. As a script: python export.py FOLDER."""

import sys
from collections.abc import Callable
from pathlib import Path

import jax
import numpy as np


def export(folder: Path, function: Callable[..., object], weights: object, *inputs: object) -> None:
    """Writes `function(weights, *inputs)` as a case that `picohlo run` and the tests take."""
    # Without keep_unused, jit drops the arguments that go unused, and the rest shift.
    jitted = jax.jit(function, keep_unused=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "module.hlo").write_text(
        jitted.lower(weights, *inputs).as_text("hlo", debug_info=True)
    )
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
