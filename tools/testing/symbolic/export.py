"""Writes the modules of symbolic_test.cc. It needs JAX."""

import re
from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, export, lax

Results = tuple[Array, ...]
KERNEL = np.arange(48, dtype=np.float32).reshape(3, 4, 4) % 5 / 8 - 0.25
LAYOUT = ("NWC", "WIO", "NWC")


def convolve(x: Array, kernel: Array, stride: int) -> Array:
    return lax.conv_general_dilated(x, kernel, (stride,), "SAME", dimension_numbers=LAYOUT)


def attention(x: Array) -> Results:
    heads = x.reshape(2, -1, 2, 2)
    return (jax.nn.dot_product_attention(heads, heads, heads, is_causal=True).reshape(x.shape),)


def branches(x: Array) -> Results:
    return (lax.cond(x.sum() > 0, lambda: x[:, 1:], lambda: jnp.diff(x, axis=1)).mean(1),)


def convolution_gradient(x: Array) -> Results:
    return tuple(jax.grad(lambda a, k: jnp.square(convolve(a, k, 1)).mean(), (0, 1))(x, KERNEL))


def convolutions(x: Array) -> Results:
    coarse = jnp.tanh(convolve(convolve(x, KERNEL, 1), KERNEL, 2))
    return (lax.conv_transpose(coarse, KERNEL, (2,), "SAME", dimension_numbers=LAYOUT),)


def cumulative(x: Array) -> Results:
    return jnp.cumsum(x, 1), lax.cummax(x, 1, reverse=True)


def indexed_updates(x: Array) -> Results:
    patched = lax.dynamic_update_slice_in_dim(x, x[:, :3], 9, 1)
    return x.at[:, 1:].add(x[:, :-1]), x.at[:, -1].set(0), patched


def kernel_regression(x: Array) -> Results:
    gram = x[0] @ x[0].T + 20 * jnp.eye(x.shape[1])
    return (jax.scipy.linalg.cho_solve((jnp.linalg.cholesky(gram), True), x[1]),)


def moments(x: Array) -> Results:
    return x.mean(), x.var(1), jax.nn.logsumexp(x, 1), x.argmax(1)


def noise(x: Array) -> Results:
    return (x + jax.random.uniform(jax.random.PRNGKey(7), x.shape),)


def order_statistics(x: Array) -> Results:
    return jnp.median(x, 1), jnp.argsort(x, 1), *lax.top_k(x[..., 0], x.shape[1] - 2)


def pooling_gradient(x: Array) -> Results:
    def pool(a: Array) -> Array:
        return lax.reduce_window(a, -jnp.inf, lax.max, (1, 3, 1), (1, 2, 1), "VALID")

    return pool(x), jax.grad(lambda a: jnp.square(pool(a)).sum())(x)


def rearrangements(x: Array) -> Results:
    return jnp.roll(x, 2, 1), jnp.flip(x, 1).reshape(8, -1), jnp.pad(x, 1, constant_values=9)


def recurrence(x: Array) -> Results:
    def step(state: Array, row: Array) -> tuple[Array, Array]:
        state = jnp.tanh(state @ KERNEL[0] + row)
        return state, state

    over_length = lax.scan(step, jnp.zeros((2, 4)), x.swapaxes(0, 1), reverse=True)
    return *over_length, *lax.scan(step, jnp.zeros(x.shape[1:]), x)


def slices(x: Array) -> Results:
    return x[:, -3:], x[:, 1:-1], x[:, ::3], x[:, x.shape[1] // 2 :]


def write(function: Callable[[Array], Results]) -> None:
    # The test's inputs are never 0, so this poisons only their padding.
    poisoned = jax.jit(lambda x: function(jnp.where(x == 0, jnp.nan, x)))
    shape = export.symbolic_shape("2, n, 4", constraints=["n >= 4"])
    text = export.export(poisoned)(jax.ShapeDtypeStruct(shape, np.float32)).mlir_module()
    text = re.sub(
        r'^#loc.*\n| loc\((#loc\d*|unknown|"[^"]*"(\(#loc\d*\))?)\)', "", text, flags=re.M
    )
    (Path(__file__).parent / "modules" / f"{function.__name__}.mlir").write_text(text)


if __name__ == "__main__":
    for module in (
        attention,
        branches,
        convolution_gradient,
        convolutions,
        cumulative,
        indexed_updates,
        kernel_regression,
        moments,
        noise,
        order_statistics,
        pooling_gradient,
        rearrangements,
        recurrence,
        slices,
    ):
        write(module)
