load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_test")

picohlo_host_library(
    name = "write_file",
    srcs = ["write_file.cc"],
    hdrs = ["write_file.h"],
    visibility = ["//tools:__subpackages__"],
    deps = ["//hlo/base"],
)

picohlo_test(
    name = "write_file_test",
    srcs = ["write_file_test.cc"],
    deps = [":write_file"],
)
