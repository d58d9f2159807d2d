load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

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

picohlo_test(
    name = "builder_test",
    srcs = ["builder_test.cc"],
    deps = [
        ":builder",
        "//hlo/shapes:verifier",
        "//tools/testing:arenas",
    ],
)

picohlo_library(
    name = "parameters",
    srcs = ["parameters.cc"],
    hdrs = ["parameters.h"],
    visibility = ["//tools/bazel:project"],
    deps = ["//hlo/ir"],
)
