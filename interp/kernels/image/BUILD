load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

picohlo_library(
    name = "family",
    srcs = [
        "chain.cc",
        "chain.h",
    ] + glob(["rules/*"]),
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":compute",
        "//hlo/base",
        "//hlo/ir",
        "//interp/kernels:families",
        "//interp/kernels:sum_order",
        "//interp/kernels/contraction:compute",
        "//interp/kernels/tile",
        "//interp/lower:lowering",
        "//interp/lower/contraction:common",
        "//interp/lower/contraction:rules",
        "//interp/lower/tile:select",
        "//interp/runtime:frame",
    ],
)

picohlo_isa_library(
    name = "compute",
    srcs = glob(
        ["compute/*"],
        exclude = ["compute/kernels.h"],
    ),
    hdrs = ["compute/kernels.h"],
    deps = [
        "//interp/kernels/contraction:compute",
        "//interp/kernels/contraction:output",
        "//interp/runtime:frame",
    ],
)
