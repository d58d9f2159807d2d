"""Usage: python -m tools.ci.file_remedies PICOHLO

Gives the command files that it refuses, runs the Python that its error advises, and checks that
the new file gives JAX's answer. It also runs the export examples.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import flax
import gguf
import jax
import numpy as np
import onnx
import orbax.checkpoint
from jax import export

from examples.export import export as example

RANDOM = np.random.default_rng(0)
# In Fortran order, which a careless remedy would scramble.
PARAMS = {"dense": {"kernel": np.asfortranarray(RANDOM.normal(size=(3, 3)), np.float32)}}
KERNEL = np.ascontiguousarray(PARAMS["dense"]["kernel"])
X = RANDOM.normal(size=(2, 3)).astype(np.float32)
ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.argv[1]).resolve()


def f(params: dict[str, dict[str, jax.Array]], x: jax.Array) -> jax.Array:
    return x @ params["dense"]["kernel"]


def run(module: str, weights: str, inputs: str = "x.npz") -> str:
    """Gives the error, or nothing."""
    words = ["run", module, "--weights", weights, "--inputs", inputs, "--output", "y.npz"]
    return subprocess.run([str(COMMAND), *words], capture_output=True, text=True).stderr


def expect_answer(error: str, expected: object = X @ KERNEL) -> None:
    assert not error, error
    np.testing.assert_allclose(np.load("y.npz")["arr_0"], np.asarray(expected), atol=1e-5)


def follow(error: str, kind: str, path: str, made: str) -> None:
    assert kind in error.split(": ", 2)[2], error
    Path(made).unlink(missing_ok=True)
    names = {"path": path, "folder": path, "name": "kernel", "params": PARAMS, "f": f}
    exec(error.split("In Python: ")[1], {**names, "args": (PARAMS, X)})


def check_kind(kind: str, path: str, write: Callable[[str], object]) -> None:
    write(path)
    follow(run(path, "x.npz"), kind, path, "net.jaxexport")
    follow(run("net.jaxexport", path), kind, path, "weights.safetensors")
    expect_answer(run("net.jaxexport", "weights.safetensors"))


def write_gguf(path: str) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tensor("dense.kernel", KERNEL)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_onnx(path: str) -> None:
    weights = [onnx.numpy_helper.from_array(KERNEL, "dense.kernel")]
    onnx.save(onnx.helper.make_model(onnx.helper.make_graph([], "g", [], [], weights)), path)


def write_orbax(path: str) -> None:
    orbax.checkpoint.PyTreeCheckpointer().save(Path(path).resolve(), PARAMS)


KINDS: list[tuple[str, str, Callable[[str], object]]] = [
    ("msgpack", "w.msgpack", lambda p: Path(p).write_bytes(flax.serialization.to_bytes(PARAMS))),
    ("Orbax", "checkpoint", write_orbax),
    ("GGUF", "w.gguf", write_gguf),
    ("ONNX", "w.onnx", write_onnx),
    ("TFLite", "w.tflite", lambda p: Path(p).write_bytes(b"\x1c\0\0\0TFL3" + bytes(32))),
    ("pickle", "w.npz", lambda p: np.savez(p, dense=np.array(PARAMS["dense"]))),
    ("pickle", "w.pkl", lambda p: Path(p).write_bytes(pickle.dumps(PARAMS))),
    (".npy", "w.npy", lambda p: np.save(p, KERNEL)),
]


def check_compressed_pickle() -> None:
    np.savez_compressed("w.npz", dense=np.array(PARAMS["dense"]))
    follow(run("net.jaxexport", "w.npz"), "pickled", "w.npz", "weights.safetensors")
    expect_answer(run("net.jaxexport", "weights.safetensors"))


def check_platform() -> None:
    exported = export.export(jax.jit(f), platforms=["cuda"])(PARAMS, X)
    Path("gpu.jaxexport").write_bytes(exported.serialize())
    advice = run("gpu.jaxexport", "weights.safetensors").split("Export it again with ")[1]
    Path("cpu.jaxexport").write_bytes(eval(advice)(PARAMS, X).serialize())
    expect_answer(run("cpu.jaxexport", "weights.safetensors"))


def check_module_without_names() -> None:
    lowered = jax.jit(f).lower(PARAMS, X)
    Path("bare.mlir").write_text(lowered.as_text())
    error = run("bare.mlir", "weights.safetensors")
    assert "debug_info=True" in error and "numpy.savez(path, *jax.tree.leaves(tree))" in error
    np.savez("leaves.npz", *jax.tree.leaves(PARAMS))
    expect_answer(run("bare.mlir", "leaves.npz"))
    Path("named.mlir").write_text(lowered.as_text(debug_info=True))
    expect_answer(run("named.mlir", "weights.safetensors"))


def check_example(name: str) -> None:
    subprocess.check_call([sys.executable, "-B", "-m", name, Path.cwd()], cwd=ROOT)
    error = run("net.jaxexport", "net.safetensors", "inputs.npz")
    expect_answer(error, np.load("expected.npz")["arr_0"])


def main() -> int:
    checks: list[Callable[[], None]] = [partial(check_kind, *kind) for kind in KINDS]
    checks += [check_compressed_pickle, check_platform, check_module_without_names]
    checks += [partial(check_example, n) for n in (example.__name__, "examples.export.flax_model")]
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        np.savez("x.npz", X)
        for check in checks:
            try:
                check()
            except Exception as error:
                print(f"FAILED {check}: {error!r}")
                failed += 1
    print(f"{len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
