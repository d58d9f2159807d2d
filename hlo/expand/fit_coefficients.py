"""Prints the polynomials of erf_inv and interp/math's erfc, highest power first. It needs SciPy."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray
from scipy import special

Array = NDArray[np.float64]


def fit(name: str, function: Callable[[Array], Array], degree: int, digits: int) -> None:
    """Interpolates on [-1, 1] at the Chebyshev points."""
    series = np.asarray(chebyshev.chebinterpolate(cast(Any, function), degree))
    coefficients = chebyshev.cheb2poly(series)[::-1]
    u = np.linspace(-0.9999, 0.9999, 20001)
    error = np.abs(np.polyval(coefficients, u) / function(u) - 1).max()
    print(f"// Relative error {error:.1e}.")
    print(f"constexpr double {name}[] = {{{', '.join(f'{c:.{digits}g}' for c in coefficients)}}};")


def scaled_erfc(center: float) -> Callable[[Array], Array]:
    def function(u: Array) -> Array:
        x = center * (1 + u) / (1 - u)
        return np.asarray((1 + 2 * x) * special.erfcx(x))

    return function


def erf_inv_ratio(w: Array) -> Array:
    """erf_inv(x) / x, where w = -log(1 - x * x)."""
    x = np.sqrt(-np.expm1(-w))
    return np.asarray(special.erfcinv(np.exp(-w) / (1 + x)) / x)


if __name__ == "__main__":
    fit("f32 erfc", scaled_erfc(2), 10, 9)
    fit("f64 erfc", scaled_erfc(4), 23, 17)
    fit("kErfInvCenter", lambda u: erf_inv_ratio(2.5 * (u + 1)), 9, 9)
    fit("kErfInvTail", lambda u: erf_inv_ratio((3.1 + 0.9 * u) ** 2), 9, 9)
    fit("kErfInvFarTail", lambda u: erf_inv_ratio((5 + 1.1 * u) ** 2), 4, 9)
