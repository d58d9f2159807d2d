load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "annotations",
    srcs = ["annotations.cc"],
    hdrs = ["annotations.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/dynamic:size_calls",
        "//hlo/sharding",
        "//passes:pass",
    ],
)

picohlo_library(
    name = "bind_partition",
    srcs = ["bind_partition.cc"],
    hdrs = ["bind_partition.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/build:builder",
        "//hlo/ir",
    ],
)

picohlo_library(
    name = "passes",
    hdrs = ["passes.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":annotations",
        "//sharding/partition",
        "//sharding/propagation",
        "//sharding/shardy",
    ],
)
