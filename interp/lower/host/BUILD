load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "host",
    srcs = ["family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        "//hlo/base",
        "//hlo/dynamic:size_calls",
        "//hlo/ir",
        "//interp/kernels/host",
        "//interp/lower:lowering",
        "//interp/lower/schedule",
    ],
)

picohlo_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    deps = [
        "//:picohlo",
        "//tools/testing:engines",
    ],
)
