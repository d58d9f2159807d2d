load("//tools/bazel:defs.bzl", "picohlo_test")

picohlo_test(
    name = "command_test",
    srcs = [
        "command_test.cc",
        "summary_test.cc",
    ],
    data = [
        "//testdata:digits/inputs.npz",
        "//testdata:digits/module.hlo",
        "//testdata:digits/weights.npz",
        "//tools:picohlo",
    ],
    deps = [
        "//:c_api",
        "//tools/cli:summary",
        "//tools/npz",
        "@libzip//:lib",
    ],
)
