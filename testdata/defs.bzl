"""Turns a folder of HLO and StableHLO programs with expected results into tests."""

load("//tools/bazel:defs.bzl", "picohlo_test")

def picohlo_case_tests(name, folder = ".", rtol = 1e-5, atol = 1e-6, exclude = [], **kwargs):
    """One test program, which runs every case under `folder` on both engines.

    testdata/README.md describes a case.

    Args:
      name: the test target.
      folder: relative to the package.
      rtol: relative tolerance for floats, where a case.json gives none.
      atol: absolute tolerance for floats, likewise.
      exclude: patterns of modules that are not cases.
      **kwargs: for the cc_test.
    """
    prefix = "" if folder == "." else folder + "/"
    modules = native.glob([prefix + "**/*.hlo", prefix + "**/*.mlir", prefix + "**/net.jaxexport"], exclude = exclude, allow_empty = True)
    if not modules:
        fail("there is no .hlo, .mlir or net.jaxexport file under " + folder)
    picohlo_test(
        name = name,
        data = modules + native.glob([prefix + "**/*.npz", prefix + "**/net.safetensors", prefix + "**/case.json"], allow_empty = True),
        env = {
            "PICOHLO_ATOL": str(atol),
            "PICOHLO_CASES": "\n".join(["$(rootpath :%s)" % module for module in modules]),
            "PICOHLO_RTOL": str(rtol),
        },
        deps = [Label("//tools/cases")],
        **kwargs
    )
