load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "scale",
    srcs = ["scale.c"],
    copts = [
        "-std=c99",
        "-Wall",
    ],
    target_compatible_with = select({
        "@platforms//os:none": ["@platforms//:incompatible"],
        "//conditions:default": [],
    }),
    deps = ["//:c_api"],
)

cc_binary(
    name = "run_export",
    srcs = ["run_export.c"],
    copts = [
        "-std=c99",
        "-Wall",
    ],
    # It maps files.
    target_compatible_with = select({
        "@platforms//os:none": ["@platforms//:incompatible"],
        "@platforms//os:wasi": ["@platforms//:incompatible"],
        "//conditions:default": [],
    }),
    visibility = ["//tools/bazel:project"],
    deps = ["//:c_api"],
)

# buildifier: disable=native-sh-test
sh_test(
    name = "scale_test",
    size = "small",
    srcs = ["scale_test.sh"],
    args = ["$(rootpath :scale)"],
    data = [":scale"],
)
