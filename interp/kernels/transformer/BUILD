load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library")

picohlo_library(
    name = "pattern",
    srcs = ["pattern.cc"],
    hdrs = ["pattern.h"],
    deps = [
        "//hlo/ir",
        "//hlo/match",
        "//interp/lower:lowering",
    ],
)

picohlo_isa_library(
    name = "attention_kernel",
    srcs = [
        "attention/kernel.cc",
        "widest.h",
    ],
    hdrs = ["attention/kernel.h"],
    deps = [
        "//interp/kernels:sum_order",
        "//interp/kernels/contraction:tile",
        "//interp/math:vector_math",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "attention",
    srcs = [
        "attention/family.cc",
        "attention/match.cc",
        "attention/match.h",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":attention_kernel",
        ":pattern",
        "//hlo/match",
        "//interp/kernels:families",
        "//interp/lower:lowering",
        "//interp/lower/contraction:common",
    ],
)

picohlo_isa_library(
    name = "gelu_kernel",
    srcs = [
        "gelu/kernel.cc",
        "widest.h",
    ],
    hdrs = ["gelu/kernel.h"],
    deps = [
        "//interp/math:vector_math",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "gelu",
    srcs = ["gelu/family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":gelu_kernel",
        ":pattern",
        "//hlo/expand:erfc_coefficients",
        "//hlo/match",
        "//interp/kernels:families",
        "//interp/lower:lowering",
    ],
)
