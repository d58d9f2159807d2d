load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "isa",
    hdrs = ["isa.h"],
    deps = ["//interp/runtime:target"],
)

picohlo_library(
    name = "vec",
    hdrs = [
        "private_eigen.h",
        "vec.h",
    ],
    deps = ["@eigen"],
)

picohlo_library(
    name = "batch",
    hdrs = ["batch.h"],
    deps = [":vec"],
)

picohlo_library(
    name = "vec_float",
    hdrs = ["vec_float.h"],
    deps = [":vec"],
)
