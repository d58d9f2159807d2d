load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

# The interface alone, for kernel families.
picohlo_library(
    name = "lowering",
    hdrs = [
        "lower.h",
        "lowering.h",
    ],
    deps = [
        "//hlo/ir",
        "//interp/api",
        "//interp/kernels/simd:isa",
        "//interp/runtime:frame",
        "//interp/runtime:program",
    ],
)
