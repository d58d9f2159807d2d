load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

package(default_visibility = ["//interp:__subpackages__"])

picohlo_library(
    name = "packed_matrix",
    srcs = ["take_columns.cc"],
    hdrs = ["packed_matrix.h"],
    deps = [
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)

# For the sources of picohlo_isa_library targets.
picohlo_library(
    name = "per_group",
    hdrs = ["per_group.h"],
    visibility = ["//interp/kernels:__subpackages__"],
    deps = [
        ":packed_matrix",
        "//interp/kernels/contraction:output",
    ],
)

picohlo_library(
    name = "narrow",
    srcs = ["records.cc"],
    hdrs = ["kernels.h"],
    deps = [":compute"],
)

picohlo_isa_library(
    name = "compute",
    srcs = [
        "decoders.h",
        "matvec.cc",
        "unpack.cc",
    ],
    hdrs = ["kernels.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":per_group",
        "//interp/kernels/contraction:tile",
        "//interp/math:sum_order",
        "//interp/simd:vec_float",
    ],
)
