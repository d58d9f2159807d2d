load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "image",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["*_test.cc"],
    ),
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/analysis",
        "//hlo/base",
        "//hlo/ir",
        "//interp/kernels/image",
        "//interp/lower:lowering",
        "//interp/lower/contraction:common",
        "//interp/lower/contraction:rules",
        "//interp/lower/schedule",
        "//interp/math:sum_order",
        "//passes/raising:layer_groups",
    ],
)

picohlo_test(
    name = "image_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//:picohlo",
        "//hlo/text:parser",
        "//interp/lower/contraction:test_modules",
        "//tools/testing:arenas",
        "//tools/testing:engines",
    ],
)
