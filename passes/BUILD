load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "pass",
    hdrs = ["pass.h"],
    deps = ["//hlo/ir"],
)
