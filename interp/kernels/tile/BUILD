load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library", "picohlo_test")

package(default_visibility = ["//interp/kernels:__pkg__"])

picohlo_library(
    name = "tile",
    srcs = ["tile_op.cc"],
    hdrs = [
        "chain.h",
        "tile_op.h",
    ],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        ":interface",
        ":vector",
    ],
)

picohlo_library(
    name = "all_tile_ops",
    hdrs = ["all_tile_ops.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = [
        ":tile",
        "//interp/kernels:complex",
        "//interp/kernels:convert",
        "//interp/kernels:convert_any",
        "//interp/kernels:f32",
        "//interp/kernels:f32_math",
        "//interp/kernels:f32_rare_math",
        "//interp/kernels:f64",
        "//interp/kernels:int32",
        "//interp/kernels:int64",
    ],
)

picohlo_library(
    name = "interface",
    hdrs = [
        "chain.h",
        "tables.h",
        "tile_op.h",
    ],
    deps = [
        "//hlo/ir:ops",
        "//hlo/types",
        "//interp/lower:kernel_family",
        "//interp/simd:isa",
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
        "//interp/math:vector_math",
        "//interp/simd:batch",
        "//interp/simd:vec",
        "//interp/simd:vec_float",
    ],
)

picohlo_test(
    name = "tile_test",
    srcs = glob(["tests/*"]),
    deps = [
        ":all_tile_ops",
        "//hlo/text:parser",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
