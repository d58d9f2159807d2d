load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "kernels",
    srcs = [
        "order_keys.cc",
        "sort.cc",
        "top_k.cc",
    ],
    hdrs = [
        "order_keys.h",
        "sort.h",
        "top_k.h",
    ],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = [
        "comparators.cc",
        "comparators.h",
        "family.cc",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        "//hlo/ir",
        "//interp/kernels:families",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "sorting_test",
    srcs = ["sorting_test.cc"],
    deps = ["//tools/testing:engines"],
)
