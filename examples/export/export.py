"""Exports a JAX function with its weights. As a script: python export.py FOLDER."""

import sys
from collections.abc import Callable
from pathlib import Path

import jax
import numpy as np
from jax import export as jax_export
from safetensors.flax import save_file


def save_tree(tree: object, path: Path) -> None:
    """Saves each leaf under its keys, as in "dense.kernel"."""
    # Through JAX, so that float64 and Python numbers get the types that the module has.
    leaves = {
        jax.tree_util.keystr(keys, simple=True, separator="."): jax.numpy.asarray(leaf)
        for keys, leaf in jax.tree.leaves_with_path(tree)
    }
    save_file(leaves, path)


def export(
    folder: Path,
    function: Callable[..., object],
    weights: object,
    *inputs: object,
    shapes: str | None = None,
) -> None:
    """Writes `function(weights, *inputs)` as the files that `picohlo run` takes, and its answer.

    `shapes`, such as "batch, ...", makes dimensions of every input symbolic.
    """
    jitted = jax.jit(function)
    specs = jax_export.symbolic_args_specs(inputs, shapes)
    folder.mkdir(parents=True, exist_ok=True)
    exported = jax_export.export(jitted, platforms=["cpu"])(weights, *specs)
    (folder / "net.jaxexport").write_bytes(exported.serialize())
    save_tree(weights, folder / "net.safetensors")
    for name, tree in {"inputs": inputs, "expected": jitted(weights, *inputs)}.items():
        np.savez(folder / f"{name}.npz", *map(jax.numpy.asarray, jax.tree.leaves(tree)))


def predict(weights: dict[str, jax.Array], x: jax.Array) -> jax.Array:
    return jax.nn.softmax(x @ weights["kernel"] + weights["bias"])


if __name__ == "__main__":
    random = np.random.default_rng(0)
    dense = {"kernel": random.normal(size=(16, 4)), "bias": random.normal(size=4)}
    export(Path(sys.argv[1]), predict, dense, random.normal(size=(2, 16)))
