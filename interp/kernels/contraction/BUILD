load("//tools/bazel:defs.bzl", "picohlo_isa_library", "picohlo_library", "picohlo_test")

# Each family is in object files of its own, so a program links only those that it names.
picohlo_library(
    name = "families",
    srcs = [
        "dim_orders.h",
        "work.h",
    ] + glob([
        "general/*",
        "rules/*",
    ]),
    hdrs = ["families.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":compute",
        "//hlo/ir",
        "//hlo/types",
        "//interp/lower:lowering",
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
        "//hlo/types",
        "//interp/kernels/simd:vec",
        "//interp/runtime:frame",
    ],
)

picohlo_test(
    name = "contraction_test",
    srcs = glob(["tests/*"]),
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//tools/arrays",
        "//tools/testing:engines",
    ],
)
