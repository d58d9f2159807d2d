load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "emit",
    srcs = [
        "emit/exchange.cc",
        "emit/reshard.cc",
        "emit/shard_builder.cc",
    ],
    hdrs = [
        "emit/exchange.h",
        "emit/reshard.h",
        "emit/shard_builder.h",
    ],
    deps = [
        "//hlo/base",
        "//hlo/build:builder",
        "//sharding/mesh",
    ],
)

picohlo_library(
    name = "strategy",
    srcs = [
        "strategy.cc",
        "value.cc",
    ],
    hdrs = [
        "strategy.h",
        "value.h",
    ],
    deps = [
        ":emit",
        "//sharding/cost",
        "//sharding/propagation:analysis",
    ],
)

picohlo_library(
    name = "ops",
    srcs = [
        "ops/contraction.cc",
        "ops/indexing.cc",
        "ops/movement.cc",
        "ops/ops.cc",
        "ops/reduction.cc",
        "ops/windows.cc",
    ],
    hdrs = ["ops/ops.h"],
    deps = [
        ":emit",
        ":strategy",
        "//hlo/analysis",
        "//hlo/match",
        "//hlo/types:accumulator",
        "//sharding/algebra:gather_scatter",
        "//sharding/rules",
    ],
)

picohlo_library(
    name = "partition",
    srcs = [
        "partitioner.cc",
        "rewriter.cc",
        "rewriter.h",
    ],
    hdrs = ["partitioner.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":ops",
        ":strategy",
        "//hlo/dynamic:size_calls",
        "//passes:dce",
        "//passes:pass",
        "//passes/support:dead_code",
        "//sharding:annotations",
        "//sharding/layout",
        "//sharding/propagation:analysis",
    ],
)
