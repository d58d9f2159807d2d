load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

picohlo_host_library(
    name = "ops_page",
    srcs = ["ops_page.cc"],
    hdrs = ["ops_page.h"],
    deps = [
        "//hlo/ir:ops",
        "//hlo/types",
        "//tools/accuracy",
    ],
)

picohlo_binary(
    name = "print_ops_page",
    srcs = ["print_ops_page.cc"],
    deps = [":ops_page"],
)

picohlo_test(
    name = "ops_page_test",
    srcs = ["ops_page_test.cc"],
    data = ["//docs:ops.md"],
    deps = [":ops_page"],
)
