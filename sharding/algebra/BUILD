load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "grid",
    hdrs = ["grid.h"],
    visibility = ["//visibility:private"],
    deps = ["//hlo/sharding"],
)

picohlo_library(
    name = "transforms",
    srcs = ["transforms.cc"],
    hdrs = ["transforms.h"],
    deps = [
        ":grid",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "replication",
    srcs = ["replication.cc"],
    hdrs = ["replication.h"],
    deps = [
        ":grid",
        ":transforms",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "specificity",
    srcs = ["specificity.cc"],
    hdrs = ["specificity.h"],
    deps = [
        ":grid",
        "//hlo/base",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "devices",
    srcs = ["devices.cc"],
    hdrs = ["devices.h"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "groups",
    srcs = ["groups.cc"],
    hdrs = ["groups.h"],
    deps = [
        ":grid",
        "//hlo/sharding",
    ],
)

picohlo_library(
    name = "gather_scatter",
    srcs = ["gather_scatter.cc"],
    hdrs = ["gather_scatter.h"],
    deps = [
        ":grid",
        ":transforms",
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/sharding",
    ],
)

picohlo_test(
    name = "algebra_test",
    srcs = glob(["tests/*"]),
    visibility = ["//visibility:private"],
    deps = [
        ":devices",
        ":gather_scatter",
        ":groups",
        ":replication",
        ":specificity",
        ":transforms",
        "//hlo/text:parser",
        "//hlo/text:sharding_parser",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
