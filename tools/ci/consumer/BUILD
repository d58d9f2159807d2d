load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "run_model",
    srcs = ["run_model.cc"],
    copts = ["-std=c++20"],
    deps = ["@picohlo"],
)

cc_binary(
    name = "one_pass",
    srcs = ["one_pass.cc"],
    copts = ["-std=c++20"],
    deps = ["@picohlo//passes:dce"],
)
