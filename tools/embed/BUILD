load("//tools/bazel:defs.bzl", "picohlo_binary")

picohlo_binary(
    name = "embed",
    srcs = ["embed.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//tools/cli/support",
        "//tools/npz",
    ],
)
