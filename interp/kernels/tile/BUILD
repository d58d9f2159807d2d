load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "tile",
    hdrs = ["tile_op.h"],
    deps = [
        "//hlo/ir:ops",
        "//hlo/types",
        "//interp/kernels/simd:isa",
    ],
)
