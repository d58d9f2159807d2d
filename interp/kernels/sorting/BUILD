load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "sorting",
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
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower/sorting:__pkg__",
    ],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//interp/runtime:frame",
    ],
)
