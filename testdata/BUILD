load(":defs.bzl", "picohlo_case_tests")

exports_files(
    glob([
        "digits/*",
        "exports/*",
        "stored/*",
    ]),
    visibility = ["//tools/bazel:project"],
)

filegroup(
    name = "exports",
    srcs = glob(["exports/*"]),
    visibility = ["//tools/bazel:project"],
)

picohlo_case_tests(
    name = "cases_test",
    exclude = ["exports/*"],
)
