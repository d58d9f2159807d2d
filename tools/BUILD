load("//tools/bazel:defs.bzl", "picohlo_binary")

picohlo_binary(
    name = "picohlo",
    visibility = ["//visibility:public"],
    deps = ["//tools/cli:main"],
)

picohlo_binary(
    name = "picohlo_mpi",
    visibility = ["//visibility:public"],
    deps = ["//tools/cli:mpi_main"],
)
