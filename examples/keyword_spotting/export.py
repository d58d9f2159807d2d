"""Writes model/: MLPerf Tiny's keyword-spotting DS-CNN, with seeded and untrained weights."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.mlir import serialize_portable_artifact

CHANNELS = 64
CLASSES = 12
# 49 frames of 10 MFCCs.
FEATURES = (1, 49, 10, 1)
# The kernel (height, width, inputs of a group) and the stride of each convolution.
LAYERS = [((10, 4, 1), 2)] + [((3, 3, 1), 1), ((1, 1, CHANNELS), 1)] * 4


def predict(weights: list[list[jax.Array]], x: jax.Array) -> jax.Array:
    *layers, (dense, bias) = weights
    for (kernel, gain, offset, mean, variance), (_, stride) in zip(layers, LAYERS, strict=True):
        x = jax.lax.conv_general_dilated(
            x,
            kernel,
            (stride, stride),
            "SAME",
            dimension_numbers=("NHWC", "HWIO", "NHWC"),
            feature_group_count=x.shape[-1] // kernel.shape[2],
        )
        x = jax.nn.relu((x - mean) * (gain * jax.lax.rsqrt(variance + 1e-5)) + offset)
    return jnp.mean(x, axis=(1, 2)) @ dense + bias


def main() -> None:
    random = np.random.default_rng(0)

    def normal(shape: tuple[int, ...], deviation: float, mean: float = 0) -> jax.Array:
        return jnp.asarray(random.normal(mean, deviation, shape), jnp.float32)

    weights = [
        [normal((*kernel, CHANNELS), np.sqrt(2 / np.prod(kernel)))]
        + [normal((CHANNELS,), 0.1, mean) for mean in (1, 0, 0, 1)]
        for kernel, _ in LAYERS
    ] + [[normal((CHANNELS, CLASSES), CHANNELS**-0.5), normal((CLASSES,), 0.1)]]
    features = normal(FEATURES, 1)

    folder = Path(__file__).parent / "model"
    folder.mkdir(exist_ok=True)
    jitted = jax.jit(predict)
    lowered = jitted.lower(weights, features)
    (folder / "module.hlo").write_text(lowered.as_text("hlo"))
    # By way of text, which leaves out the Python stack of each op.
    (folder / "module.mlirbc").write_bytes(serialize_portable_artifact(lowered.as_text(), "1.0.0"))
    np.savez(folder / "weights.npz", *jax.tree.leaves(weights))
    np.savez(folder / "inputs.npz", features)
    np.savez(folder / "expected.npz", jitted(weights, features))


if __name__ == "__main__":
    main()
