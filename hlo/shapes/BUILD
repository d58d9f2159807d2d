load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "shape_inference",
    srcs = ["shape_inference.cc"] + glob(["rules/*"]),
    hdrs = ["shape_inference.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
    ],
)

picohlo_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":shape_inference",
        "//hlo/base",
        "//hlo/ir",
    ],
)
