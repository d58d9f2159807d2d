load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "analysis",
    srcs = [
        "graph.cc",
        "worklist.cc",
    ],
    hdrs = ["analysis.h"],
    visibility = ["//sharding:__subpackages__"],
    deps = [
        "//hlo/base",
        "//hlo/clone",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//sharding:annotations",
        "//sharding/mesh",
        "//sharding/rules",
    ],
)

picohlo_library(
    name = "propagation",
    srcs = ["propagation.cc"],
    hdrs = ["propagation.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":analysis",
        "//passes:pass",
        "//sharding/algebra:specificity",
    ],
)
