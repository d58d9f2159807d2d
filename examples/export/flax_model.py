"""Exports a Flax model for any batch size: python -m examples.export.flax_model FOLDER."""

import sys
from pathlib import Path

import jax
import numpy as np
from flax import linen as nn

from examples.export.export import export

model = nn.Sequential(
    [
        nn.Conv(8, (3, 3)),
        nn.BatchNorm(use_running_average=True),
        nn.relu,
        lambda x: nn.max_pool(x, (2, 2), strides=(2, 2)),
        lambda x: x.reshape(x.shape[0], -1),
        nn.Dense(10),
        nn.softmax,
    ]
)

if __name__ == "__main__":
    images = np.random.default_rng(0).normal(size=(5, 8, 8, 1))
    variables = model.init(jax.random.key(0), images)
    export(Path(sys.argv[1]), model.apply, variables, images, shapes="batch, ...")
