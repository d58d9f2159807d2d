load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "attention",
    srcs = ["attention.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/ir:attention",
        "//interp/kernels/transformer:attention",
        "//interp/lower:lowering",
        "//interp/lower/contraction:common",
        "//interp/lower/schedule",
        "//passes/raising:attention",
    ],
)

picohlo_library(
    name = "gelu",
    srcs = ["gelu.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//interp/kernels/transformer:gelu",
        "//interp/lower:lowering",
        "//interp/lower/schedule",
        "//passes/raising:gelu",
    ],
)

picohlo_test(
    name = "transformer_test",
    srcs = ["transformer_test.cc"],
    deps = [
        "//:picohlo",
        "//tools/arrays",
        "//tools/testing:arenas",
        "//tools/testing:engines",
    ],
)
