load("//passes:registry.bzl", "pass_registry", "registered_pass")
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
    visibility = ["//tools/bazel:above_passes"],
    deps = [
        "//hlo/build:builder",
        "//hlo/ir",
    ],
)

pass_registry(
    name = "registry",
    function = "RegisteredShardingPasses",
    hdr = "registry.h",
    passes = [
        registered_pass("kAnchorShardings", "//sharding:annotations"),
        registered_pass("kImportShardy", "//sharding/shardy"),
        registered_pass("kPartitioner", "//sharding/partition", "partitioner.h"),
        registered_pass("kShardingPropagation", "//sharding/propagation"),
        registered_pass("kRemoveShardings", "//sharding:annotations"),
    ],
    visibility = ["//tools:__subpackages__"],
    deps = ["//passes:registry"],
)
