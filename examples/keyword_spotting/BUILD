load("//tools/board:defs.bzl", "picohlo_board_test")
load("//tools/embed:defs.bzl", "picohlo_embed", "picohlo_program")

# ./bazelw run --config=cortex_m4 //examples/keyword_spotting
picohlo_board_test(
    name = "keyword_spotting",
    srcs = ["keyword_spotting.cc"],
    deps = [
        ":model",
        "//hlo/text:parser",
        "//interp/kernels:f32",
        "//interp/kernels:f32_products",
        "//interp/lower",
        "//passes:algebraic_simplification",
        "//passes:bind_weights",
        "//passes:f32_constant_folding",
        "//passes:inlining",
        "//passes:pipeline",
        "//passes:weight_folding",
    ],
)

picohlo_embed(
    name = "model",
    files = {
        "kModelExpected": "model/expected.npz",
        "kModelInputs": "model/inputs.npz",
        "kModelText": "model/module.hlo",
        "kModelWeights": "model/weights.npz",
    },
)

# The same model, read from its portable artifact.
# ./bazelw run --config=cortex_m4 //examples/keyword_spotting:from_bytecode
picohlo_board_test(
    name = "from_bytecode",
    srcs = ["from_bytecode.cc"],
    deps = [
        ":artifact",
        "//hlo/stablehlo:bytecode_reader",
        "//interp/kernels:f32",
        "//interp/kernels:f32_products",
        "//interp/lower",
        "//passes:algebraic_simplification",
        "//passes:bind_weights",
        "//passes:f32_constant_folding",
        "//passes:inlining",
        "//passes:pipeline",
        "//passes:weight_folding",
    ],
)

picohlo_embed(
    name = "artifact",
    files = {
        "kModelBytecode": "model/module.mlirbc",
        "kModelExpected": "model/expected.npz",
        "kModelInputs": "model/inputs.npz",
        "kModelWeights": "model/weights.npz",
    },
)

# The same model, compiled at build time.
# ./bazelw run --config=cortex_m4 //examples/keyword_spotting:from_image
picohlo_board_test(
    name = "from_image",
    srcs = ["from_image.cc"],
    stack_bytes = 6144,
    deps = [
        ":keywords",
        ":sample",
    ],
)

picohlo_program(
    name = "keywords",
    module = "model/module.hlo",
    weights = "model/weights.npz",
)

picohlo_embed(
    name = "sample",
    files = {
        "kModelExpected": "model/expected.npz",
        "kModelInputs": "model/inputs.npz",
    },
)
