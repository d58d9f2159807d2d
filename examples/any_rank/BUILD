load("//tools/bazel:defs.bzl", "picohlo_binary")

picohlo_binary(
    name = "any_rank",
    srcs = ["any_rank.cc"],
    deps = ["//:picohlo"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "any_rank_test",
    size = "small",
    srcs = ["any_rank_test.sh"],
    args = ["$(rootpath :any_rank)"],
    data = [":any_rank"],
)
