load("//tools/bazel:defs.bzl", "picohlo_binary")

picohlo_binary(
    name = "embed",
    srcs = [
        "embed.cc",
        "string_literal.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//tools/cli:array_file",
        "//tools/cli/support",
    ],
)

picohlo_binary(
    name = "embed_program",
    srcs = [
        "embed_program.cc",
        "string_literal.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//interp/runtime:program",
        "//interp/runtime:stored_file",
        "//tools/cli/support",
        "//tools/files:write_file",
    ],
)
