"""Writes each module here as portable artifacts, NAME.VERSION.mlirbc. Needs jaxlib."""

import io
from pathlib import Path

from jax.extend.mlir import serialize_portable_artifact
from jax.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir

# The versions of `arrays` are one for each version of MLIR's bytecode that StableHLO has used, and
# the newest.
VERSIONS = {
    "arrays": ["0.9.0", "0.10.0", "0.12.0", "0.14.0", "1.0.0", "1.17.0"],
    "constants": ["0.9.0", "1.17.0"],
    "effects": ["0.9.0", "0.19.0", "1.17.0"],
    "newer": ["1.17.0"],
    "shardy": ["1.17.0"],
}


def main() -> None:
    folder = Path(__file__).parent
    with make_ir_context():
        for name, versions in VERSIONS.items():
            text = (folder / f"{name}.mlir").read_text()
            for version in versions:
                artifact = serialize_portable_artifact(ir.Module.parse(text), version, True)
                (folder / f"{name}.{version}.mlirbc").write_bytes(artifact)
        plain = io.BytesIO()
        ir.Module.parse((folder / "constants.mlir").read_text()).operation.write_bytecode(plain)
        (folder / "not_portable.mlirbc").write_bytes(plain.getvalue())


if __name__ == "__main__":
    main()
