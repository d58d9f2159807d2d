load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "isa",
    srcs = ["isa.cc"],
    hdrs = [
        "isa.h",
        "x86_features.h",
    ],
)

picohlo_test(
    name = "isa_test",
    srcs = ["isa_test.cc"],
    deps = [":isa"],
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
