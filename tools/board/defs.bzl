"""Programs for every platform, with or without an operating system."""

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/bazel:defs.bzl", "COPTS")

def picohlo_board_test(name, deps, **kwargs):
    """A program that defines board::Main(). It passes if that gives 0, and `bazel run` runs it."""
    script = "//tools/board:mps2.ld"
    cc_test(
        name = name,
        size = "small",
        additional_linker_inputs = [script],
        copts = COPTS,
        linkopts = select({
            "@platforms//os:none": ["-T$(location %s)" % script],
            "//conditions:default": [],
        }),
        linkstatic = True,
        deps = deps + ["//tools/board"],
        **kwargs
    )
