"""Writes the cases of this folder. From the top folder: python -m testdata.jax.generate."""

from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from examples.export.export import export

Shapes = list[tuple[int, ...]]
Weights = list[Array]


def causal_attention(weights: Weights, x: Array) -> Array:
    query, key, value = (jnp.einsum("btf,fhd->bthd", x, w) for w in weights)
    return jax.nn.gelu(jax.nn.dot_product_attention(query, key, value, is_causal=True))


def recurrent_scan(weights: Weights, xs: Array) -> tuple[Array, Array]:
    def step(state: Array, x: Array) -> tuple[Array, Array]:
        gate = jax.nn.sigmoid(x @ weights[0])
        state = gate * state + (1 - gate) * jnp.tanh(state @ weights[1] + gate)
        return state, state.max()

    last, peaks = jax.lax.scan(step, jnp.zeros(9), xs)
    return last, peaks


def convolution_gradient(weights: Weights, images: Array) -> Weights:
    def loss(weights: Weights) -> Array:
        features = jax.nn.relu(jax.lax.conv(images, weights[0], (2, 1), "SAME"))
        window = (1, 1, 2, 2)
        pooled = jax.lax.reduce_window(features, -jnp.inf, jax.lax.max, window, window, "VALID")
        return jnp.mean(pooled**2)

    return list(jax.grad(loss)(weights))


def least_squares(_: Weights, a: Array, b: Array) -> tuple[Array, Array, Array]:
    gram = a.T @ a + jnp.eye(4)
    by_cholesky = jax.scipy.linalg.cho_solve(jax.scipy.linalg.cho_factor(gram), a.T @ b)
    return by_cholesky, jnp.linalg.solve(gram, a.T @ b), jnp.linalg.eigvalsh(gram)


def spectrum_peaks(_: Weights, signal: Array) -> tuple[Array, Array]:
    noise = jax.random.uniform(jax.random.key(1), signal.shape)
    heights, bins = jax.lax.top_k(jnp.abs(jnp.fft.rfft(signal + noise)), 3)
    return heights, bins


def decoder_parts(weights: Weights, x: Array, cache: Array) -> list[Array]:
    """Reaches the kernels of language models, whose bits CI compares among processors."""
    rows = jnp.round(x * 30).astype(jnp.int8)
    results = []
    for dtype, top in ((jnp.int8, 127), (jnp.int4, 7)):
        matrix = jnp.clip(jnp.round(weights[0] * 2 * top), -top - 1, top).astype(dtype)
        scales = weights[1] / top
        sums = jnp.einsum("tgk,gko->tgo", rows, matrix.astype(jnp.int8), preferred_element_type=int)
        results.append((sums * (x[:, :, :1] / 30) * scales).sum(1))
        widened = (matrix.astype(jnp.float32) * scales[:, None]).reshape(128, -1)
        results += [x[0].reshape(1, -1) @ widened, x.reshape(9, -1) @ widened]
    keys, values = cache.astype(jnp.bfloat16).astype(jnp.float32)
    is_filled = jnp.arange(len(keys)) <= jnp.argmax(x[0, 0]) + 20
    scores = jnp.where(is_filled, x[0, :, :32] @ keys.T / 8, -jnp.inf)
    noise = jax.random.uniform(jax.random.key(jnp.argmax(x)), (300,))
    return [*results, jax.nn.softmax(scores) @ values, noise]


def main() -> None:
    random = np.random.default_rng(0)
    # Source locations would put this machine's paths in the modules.
    jax.config.update("jax_traceback_in_locations_limit", 0)

    def write(function: Callable[..., object], weight_shapes: Shapes, input_shapes: Shapes) -> None:
        weights = [random.normal(scale=0.3, size=shape) for shape in weight_shapes]
        inputs = [random.normal(size=shape) for shape in input_shapes]
        folder = Path(__file__).parent / function.__name__
        export(folder, function, weights, *inputs)
        # The same case as text, with its weights in order.
        jitted = jax.jit(function, keep_unused=True)
        exported = jax.export.export(jitted, platforms=["cpu"])(weights, *inputs)
        (folder / "module.mlir").write_text(exported.mlir_module())
        np.savez(folder / "weights.npz", *map(jnp.asarray, weights))
        lowered = jitted.lower(weights, *inputs)
        (folder / "module.hlo").write_text(lowered.as_text("hlo", debug_info=True))

    write(causal_attention, [(7, 2, 5)] * 3, [(2, 9, 7)])
    write(recurrent_scan, [(3, 9), (9, 9)], [(6, 3)])
    write(convolution_gradient, [(5, 3, 3, 3)], [(2, 3, 9, 7)])
    write(least_squares, [], [(7, 4), (7,)])
    write(spectrum_peaks, [], [(2, 30)])
    write(decoder_parts, [(2, 64, 24), (2, 24)], [(9, 2, 64), (2, 90, 32)])


if __name__ == "__main__":
    main()
