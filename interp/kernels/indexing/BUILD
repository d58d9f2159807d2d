load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "kernels",
    srcs = [
        "copy_run.h",
        "gather.cc",
        "index_walk.cc",
        "scatter.cc",
        "select_and_scatter.cc",
        "wide_totals.cc",
    ],
    hdrs = [
        "gather.h",
        "index_walk.h",
        "scatter.h",
        "select_and_scatter.h",
        "wide_totals.h",
    ],
    deps = [
        "//hlo/base",
        "//hlo/ir:ops",
        "//hlo/types",
        "//interp/kernels:sum_order",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = [
        "family.cc",
        "gather_scatter_rules.cc",
        "rules.h",
        "select_and_scatter_rule.cc",
    ],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        "//hlo/ir",
        "//hlo/types:accumulator",
        "//interp/kernels:families",
        "//interp/kernels:sum_order",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "indexing_test",
    srcs = ["indexing_test.cc"],
    deps = [
        "//interp/lower:compiled",
        "//tools/testing:engines",
    ],
)
