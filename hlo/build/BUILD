load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "builder",
    srcs = ["builder.cc"],
    hdrs = ["builder.h"],
    deps = [
        "//hlo/ir",
        "//hlo/shapes:shape_inference",
    ],
)
