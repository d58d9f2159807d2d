load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "tile",
    srcs = ["tile_op.cc"],
    hdrs = ["tile_op.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        ":interface",
        ":scalar",
        ":vector",
    ],
)

picohlo_library(
    name = "interface",
    hdrs = ["tile_op.h"],
    deps = [
        "//hlo/ir:ops",
        "//hlo/types",
        "//interp/kernels/simd:isa",
    ],
)

picohlo_library(
    name = "scalar",
    srcs = glob(
        ["scalar/*"],
        exclude = ["scalar/scalar_ops.h"],
    ),
    hdrs = ["scalar/scalar_ops.h"],
    deps = [
        ":interface",
        "//interp/math:scalar",
    ],
)

picohlo_isa_library(
    name = "vector",
    srcs = glob(
        ["vector/*"],
        exclude = ["vector/vector_ops.h"],
    ),
    hdrs = ["vector/vector_ops.h"],
    deps = [
        ":interface",
        "//interp/kernels/simd:batch",
        "//interp/kernels/simd:vec",
        "//interp/kernels/simd:vec_float",
        "//interp/math:vector_math",
    ],
)

picohlo_test(
    name = "tile_test",
    srcs = glob(["tests/*"]),
    deps = [
        ":tile",
        "//hlo/text:parser",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
