load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "options",
    hdrs = ["options.h"],
)

picohlo_library(
    name = "dimension_sizes",
    srcs = ["dimension_sizes.cc"],
    hdrs = ["dimension_sizes.h"],
    deps = ["//hlo/ir"],
)

picohlo_library(
    name = "bind_sizes",
    srcs = ["bind_sizes.cc"],
    hdrs = ["bind_sizes.h"],
    deps = [
        ":options",
        "//hlo/ir",
        "//passes/dynamic/support",
    ],
)
