load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "packing",
    srcs = [
        "packing.cc",
        "tied_embedding.cc",
    ],
    hdrs = [
        "packing.h",
        "tied_embedding.h",
    ],
    visibility = ["//interp/lower:__subpackages__"],
    deps = [
        "//hlo/analysis",
        "//hlo/ir:dequantize",
        "//hlo/types:segments",
        "//interp/kernels/narrow:packed_matrix",
        "//interp/lower:lowering",
    ],
)

picohlo_library(
    name = "narrow",
    srcs = [
        "dequantize.cc",
        "family.cc",
        "products.cc",
        "rules.h",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":packing",
        "//interp/kernels/narrow",
        "//interp/lower/contraction:rules",
        "//interp/lower/schedule",
        "//passes/raising:dequantize",
    ],
)
