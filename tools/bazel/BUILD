# Who may depend on targets that are not public. Each layer sees only those before it.

package_group(
    name = "project",
    packages = ["//..."],
)

package_group(
    name = "above_interp",
    packages = [
        "//",
        "//examples/...",
        "//interp/...",
        "//testdata/...",
        "//tools/...",
    ],
)

package_group(
    name = "above_passes",
    packages = [
        "//",
        "//examples/...",
        "//passes/...",
        "//sharding/...",
        "//testdata/...",
        "//tools/...",
    ],
)

config_setting(
    name = "asan",
    define_values = {"picohlo_asan": "1"},
    visibility = [":project"],
)
