load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "rules",
    srcs = [
        "factors.cc",
        "indexing.cc",
        "reducers.cc",
        "rule.cc",
    ],
    hdrs = [
        "reducers.h",
        "rule.h",
    ],
    visibility = ["//sharding:__subpackages__"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//hlo/ir:linear_algebra_calls",
        "//sharding:annotations",
        "//sharding/algebra:gather_scatter",
        "//sharding/mesh",
    ],
)
