load("//tools/bazel:defs.bzl", "picohlo_binary")
load("//tools/embed:defs.bzl", "picohlo_embed")

picohlo_binary(
    name = "digits",
    srcs = ["digits.cc"],
    deps = [
        ":model",
        "//:picohlo",
    ],
)

picohlo_embed(
    name = "model",
    files = {
        "kImages": "//testdata:digits/inputs.npz",
        "kModule": "//testdata:digits/module.hlo",
        "kWeights": "//testdata:digits/weights.npz",
    },
)

# buildifier: disable=native-sh-test
sh_test(
    name = "digits_test",
    size = "small",
    srcs = ["digits_test.sh"],
    args = ["$(rootpath :digits)"],
    data = [":digits"],
)
