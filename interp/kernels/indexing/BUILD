load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "indexing",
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
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/indexing:__pkg__",
    ],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//interp/math:sum_order",
        "//interp/runtime:frame",
    ],
)
