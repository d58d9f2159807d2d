load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "shape_inference",
    hdrs = ["shape_inference.h"],
    deps = ["//hlo/ir"],
)
