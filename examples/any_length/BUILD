load("//tools/bazel:defs.bzl", "picohlo_binary")

picohlo_binary(
    name = "any_length",
    srcs = ["any_length.cc"],
    deps = ["//:picohlo"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "any_length_test",
    size = "small",
    srcs = ["any_length_test.sh"],
    args = ["$(rootpath :any_length)"],
    data = [":any_length"],
)
