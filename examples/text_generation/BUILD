load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/embed:defs.bzl", "picohlo_program")

# The example maps this macro's file, model.phlo, and does not link its library.
picohlo_program(
    name = "model",
    entries = {
        "decode": "model/decode.jaxexport",
        "prompt": "model/prompt.jaxexport",
    },
    weights = "model/weights.safetensors",
)

# ./bazelw run //examples/text_generation:generate -- "The compiler "
cc_binary(
    name = "generate",
    srcs = ["generate.c"],
    args = ["$(rootpath :model.phlo)"],
    copts = [
        "-std=c99",
        "-Wall",
    ],
    data = [":model.phlo"],
    # It maps a file.
    target_compatible_with = select({
        "@platforms//os:none": ["@platforms//:incompatible"],
        "@platforms//os:wasi": ["@platforms//:incompatible"],
        "//conditions:default": [],
    }),
    deps = [
        "//:c_kernels",
        "//:c_runtime",
    ],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "generate_test",
    size = "small",
    srcs = ["generate_test.sh"],
    args = [
        "$(rootpath :generate)",
        "$(rootpath :model.phlo)",
        "$(rootpath model/weights.safetensors)",
        "$(rootpath model/greedy.txt)",
        "$(rootpath model/sampled.txt)",
    ],
    data = [
        "model/greedy.txt",
        "model/sampled.txt",
        "model/weights.safetensors",
        ":generate",
        ":model.phlo",
    ],
)
