load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "shape_inference",
    srcs = ["shape_inference.cc"] + glob(["rules/*"]),
    hdrs = ["shape_inference.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/ir:attention",
        "//hlo/ir:dequantize",
        "//hlo/ir:quantized",
        "//hlo/types:broadcast",
        "//hlo/unrefined:calls",
    ],
)

picohlo_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":shape_inference",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/sharding",
    ],
)

picohlo_test(
    name = "shapes_test",
    srcs = [
        "shape_inference_test.cc",
        "verifier_test.cc",
    ],
    deps = [
        ":shape_inference",
        ":verifier",
        "//hlo/text:parser",
    ],
)
