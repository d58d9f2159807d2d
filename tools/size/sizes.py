#!/usr/bin/env python3
"""Builds for a device, prints its sizes, and fails if one is over its budget in budgets.json."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

FIRMWARE = "//examples/keyword_spotting"
FROM_IMAGE = f"{FIRMWARE}:from_image"
ARCHIVE = "//tools/dist:picohlo"
PAGE = Path("docs/embedding.md")
FAMILIES = Path("interp/lower/schedule/families.inc")
BUDGETS = Path("tools/size/budgets.json")

# The libraries whose code runs after compiling.
RUNTIME = r"interp/(runtime|kernels/\w+)/"
# Regular expressions for the entry points of each part.
CORE = r"picohlo::(ParseHlo|Lower|Program::Run)\("
PARTS = {
    "The standard passes, with the evaluator": r"picohlo::(StandardPasses|RunPasses)\(",
    "The reference evaluator": r"picohlo::EvaluateModule\(",
    "The StableHLO front end": r"picohlo::ImportStableHlo\(",
    "The printer": r"picohlo::PrintHlo\(",
    "The LAPACK calls": r"picohlo::LapackCustomCalls\(",
    "The facade, with every pass and kernel": r"picohlo::Compile\(",
}

CODE_SECTIONS = (".vectors", ".text", ".ARM.exidx", ".data")
RAM_SECTIONS = (".stack", ".data", ".bss")

Figures = dict[str, int]


def total(sections: Figures, names: Iterable[str]) -> int:
    return sum(sections.get(name, 0) for name in names)


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


class Platform:
    def __init__(self, config: str, prefix: str, flags: list[str]) -> None:
        self.config, self.prefix, self.flags = config, prefix, flags
        self.folder = tempfile.TemporaryDirectory()

    def files(self, query: str) -> list[Path]:
        found = output_of("./bazelw", "cquery", f"--config={self.config}", "--output=files", query)
        return [Path(line) for line in found.splitlines()]

    def build(self, target: str) -> Path:
        # Otherwise the objects and archives of a cached build stay in the cache.
        flags = [f"--config={self.config}", "--remote_download_outputs=all"]
        subprocess.check_call(["./bazelw", "build", *flags, target])
        return self.files(target)[0]

    def symbols(self, files: Iterable[Path], which: str = "--defined-only") -> dict[str, str]:
        """The global symbols of the files, each with its demangled name."""
        # With no plugin, nm reads the machine code of an object that also has code for LTO.
        flags = ["-gp", which, "--format=just-symbols", "--plugin=/dev/null"]
        command = [self.prefix + "nm", *flags, *map(str, files)]
        names = output_of(*command).splitlines()
        return dict(zip(names, output_of(*command, "-C").splitlines(), strict=True))

    def sections(self, program: Path) -> Figures:
        table = output_of(self.prefix + "size", "-A", program)
        return {name: int(size) for name, size in re.findall(r"^(\.\S+) +(\d+)", table, re.M)}

    def link(self, roots: Iterable[str], archives: list[Path]) -> Path:
        """A program of these symbols and all that they refer to. The next one replaces it."""
        program, wanted = Path(self.folder.name, "program"), Path(self.folder.name, "roots")
        wanted.write_text("".join(f"-u {root}\n" for root in roots))
        options = [f"-Wl,@{wanted},--gc-sections,-e,0", "-nostartfiles", "-no-pie", "-fno-lto"]
        libraries = ["-Wl,--start-group", *map(str, archives), "-Wl,--end-group", "-lm"]
        output_of(self.prefix + "gcc", *self.flags, *options, *libraries, "-o", program)
        return program

    def linked_bytes(self, roots: Iterable[str], archives: list[Path]) -> int:
        table = output_of(self.prefix + "size", self.link(roots, archives))
        text, data = table.splitlines()[1].split()[:2]
        return int(text) + int(data)


def measure_cortex_m4(_: bool) -> Figures:
    flags = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
    platform = Platform("cortex_m4", "arm-none-eabi-", flags)
    firmware = platform.build(FIRMWARE)
    libraries = platform.files(f"kind(cc_library, deps({FIRMWARE}))")
    # The others are built for the host, as parts of the tool that embeds the model.
    archives = [
        path for path in libraries if path.match("*.a") and path.parts[1] == firmware.parts[1]
    ]
    # The firmware's own link blends the parts, so they are measured in links with no LTO.
    calls = platform.symbols(firmware.parent.glob(f"_objs/{firmware.name}/*.o"), "--undefined-only")
    kept = platform.symbols([platform.link(calls, archives)]).keys()

    def bytes_of(pattern: str) -> int:
        chosen = [path for path in archives if re.search(pattern, str(path))]
        return platform.linked_bytes(kept & platform.symbols(chosen).keys(), archives)

    sections = platform.sections(firmware)
    run = output_of("tools/board/run_mps2.sh", firmware)
    printed = {name: int(value) for name, value in re.findall(r"^(\w+)_bytes (\d+)", run, re.M)}
    from_image = platform.sections(platform.build(FROM_IMAGE))
    return {
        "From an image: code": total(from_image, CODE_SECTIONS),
        "From an image: the image and test input": from_image[".model"],
        "From an image: RAM in all, with the stack": total(from_image, RAM_SECTIONS),
        "Flash: the runtime and its f32 kernels": bytes_of(RUNTIME),
        "Flash: with lowering and planning": bytes_of("/interp/"),
        "Flash: with the parser and verifier": bytes_of("/interp/|/hlo/text/"),
        "Flash: with the passes": bytes_of("."),
        "Flash: the whole firmware, with LTO": total(sections, CODE_SECTIONS),
        "Flash: the model's text, weights and test input": sections[".model"],
        "RAM: in all, with the stack": total(sections, RAM_SECTIONS),
        "RAM: peak of the stack": printed["stack"],
        "RAM: peak of the scratch arena": printed["compile_arena"],
        "RAM: the program": printed["program"],
        "RAM: the workspace, which reuses the scratch": printed["workspace"],
    }


def measure_aarch64(with_parts: bool) -> Figures:
    platform = Platform("aarch64", "aarch64-linux-gnu-", [])
    archives = [platform.build(ARCHIVE)]
    symbols = platform.symbols(archives)
    figures = {"Everything in the library": platform.linked_bytes(symbols, archives)}
    if not with_parts:
        return figures

    def bytes_of(pattern: str) -> int:
        if not any(re.match(pattern, name) for name in symbols.values()):
            sys.exit(f"no symbol matches {pattern}")
        roots = [symbol for symbol, name in symbols.items() if re.match(f"{pattern}|{CORE}", name)]
        return platform.linked_bytes(roots, archives)

    core = figures["The core: HLO parser, lowering and runtime"] = bytes_of(CORE)
    for family, name in re.findall(r"^PICOHLO_FAMILY\((\w+), (\w+)", FAMILIES.read_text(), re.M):
        figures[f"+ `//interp/kernels:{name}`"] = bytes_of(f"picohlo::k{family}Kernels$") - core
    return figures | {f"+ {part}": bytes_of(pattern) - core for part, pattern in PARTS.items()}


def table(platform: str, figures: Figures, budgets: dict[str, Figures]) -> str:
    lines = [f"| {platform} | Bytes | Budget |", "| --- | ---: | ---: |"]
    for name, size in figures.items():
        budget = budgets[platform].get(name)
        lines.append(f"| {name} | {size:,} | {f'{budget:,} ' if budget else ''}|")
    return "\n".join(lines) + "\n"


def main() -> int:
    measures = {"cortex_m4": measure_cortex_m4, "aarch64": measure_aarch64}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="+", choices=measures)
    parser.add_argument("--write", action="store_true", help=f"also rewrite the tables in {PAGE}")
    arguments = parser.parse_args()
    os.chdir(Path(__file__).resolve().parents[2])
    budgets: dict[str, Figures] = json.loads(BUDGETS.read_text())

    passed = failed = 0
    for platform in arguments.platforms:
        figures = measures[platform](arguments.write)
        text = table(platform, figures, budgets)
        print(text)
        if arguments.write:
            old_table = rf"^\| {platform} \| Bytes .*\n(\|.*\n)+"
            PAGE.write_text(re.sub(old_table, text, PAGE.read_text(), flags=re.M))
        for name, budget in budgets[platform].items():
            if figures[name] <= budget:
                passed += 1
            else:
                failed += 1
                print(f"{platform}: {name}: {figures[name] - budget:,} bytes over its budget")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
