"""Compiles and runs a C program with the host compiler, and with vmcc in each of its ways."""

from __future__ import annotations

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

TIME_LIMIT_SECONDS = 300
CYCLE_LIMIT = 4 * 10**9
WRONG_RESULT = "wrong result"


class Failure(Exception):
    """A command that failed, crashed or did not end."""

    def __init__(self, program: str, message: str) -> None:
        super().__init__(f"{program}: {message}")
        self.program = program


@dataclass
class Outcome:
    output: str
    #: The loops of the JSON report.
    loops: list[dict[str, Any]] = field(default_factory=list)
    #: The functions that were seen to run vector instructions or to launch a kernel.
    ran_in_parallel: set[str] | None = None


@dataclass
class Workshop:
    """A build of vmcc, and a folder to work in."""

    build: Path
    folder: Path

    def call(self, *command: object, seconds: float = TIME_LIMIT_SECONDS, **variables: str) -> str:
        words = [str(word) for word in command]
        name = Path(words[0]).name
        try:
            done = subprocess.run(
                words,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=seconds,
                cwd=self.folder,
                env={**os.environ, **variables},
            )
        except subprocess.TimeoutExpired as error:
            raise Failure(name, f"still running after {seconds} seconds") from error
        if done.returncode:
            raise Failure(name, f"status {done.returncode}: {done.stderr.strip()[:300]}")
        return done.stdout

    def read_json(self, name: str | Path) -> Any:
        return json.loads((self.folder / name).read_text())

    def llvm_tool(self, name: str) -> Path:
        return Path(self.read_json(self.build / "test/paths.json")["llvm_tools"], name)

    def vmcc(self, source: Path, output: str, *flags: str) -> list[dict[str, Any]]:
        """Returns the loops of the report."""
        self.call(
            self.build / "bin/vmcc", "-w", "--report=report.json", *flags, source, "-o", output
        )
        return list(self.read_json("report.json")["loops"])


def run_reference(
    shop: Workshop, source: Path, flags: Sequence[str], seconds: float = TIME_LIMIT_SECONDS
) -> str:
    shop.call("gcc", "-w", "-O0", "-ffp-contract=off", *flags, source, "-o", "reference", "-lm")
    return shop.call("./reference", seconds=seconds)


def run_on_vmips(shop: Workshop, source: Path, flags: Sequence[str], mvl: int) -> Outcome:
    loops = shop.vmcc(source, "program", *flags, f"--set=mvl={mvl}")
    limits = ["--check-memory", f"--max-cycles={CYCLE_LIMIT}"]
    output = shop.call(shop.build / "bin/vmips-sim", *limits, "--stats=stats.json", "program")
    functions = shop.read_json("stats.json")["functions"]
    return Outcome(output, loops, {f for f in functions if functions[f]["vector_instructions"]})


def run_on_gpu(shop: Workshop, source: Path, flags: Sequence[str], mvl: int) -> Outcome:
    loops = shop.vmcc(source, "program", *flags, "--target=cuda")
    output = shop.call(
        "./program", VMCC_OFFLOAD="always", VMCC_CUBLAS="always", VMCC_STATS="stats.json"
    )
    kernels = shop.read_json("stats.json")["kernels"]
    return Outcome(output, loops, {kernel["function"] for kernel in kernels if kernel["launches"]})


def run_on_emulator(shop: Workshop, source: Path, flags: Sequence[str], mvl: int) -> Outcome:
    return run_on_gpu(shop, source, [*flags, "--cuda-emulate"], mvl)


def run_on_riscv(shop: Workshop, source: Path, flags: Sequence[str], mvl: int) -> Outcome:
    """Runs the vectorizer's IR through LLVM's RISC-V V back end, under qemu."""
    loops = shop.vmcc(source, "vector.bc", *flags, f"--set=mvl={mvl}", "-c", "-emit-llvm")
    plugin = f"-load-pass-plugin={shop.build / 'lib/VMCCPlugin.so'}"
    shop.call(
        shop.llvm_tool("opt"),
        plugin,
        "-passes=vmcc-make-portable",
        "vector.bc",
        "-o",
        "portable.bc",
    )
    target = ["--target=riscv64-linux-gnu", "-march=rv64gcv", "-ffp-contract=off"]
    build = ["-w", "-O1", "-Xclang", "-disable-llvm-passes", "-static", "-fuse-ld=lld"]
    shop.call(shop.llvm_tool("clang"), *target, *build, "portable.bc", "-lm", "-o", "program")
    cpu = f"rv64,v=true,vext_spec=v1.0,vlen={mvl * 64}"
    return Outcome(shop.call("qemu-riscv64", "-cpu", cpu, "program"), loops)


@dataclass(frozen=True)
class Target:
    run: Callable[[Workshop, Path, Sequence[str], int], Outcome]
    #: The programs of a run take these in turn.
    mvls: Sequence[int]


TARGETS = {
    "vmips": Target(run_on_vmips, [64, 16, 64, 8, 32, 4, 64, 128, 13, 2, 64]),
    # The length only sets the trip counts in these two.
    "cuda": Target(run_on_emulator, [32, 16, 128]),
    "gpu": Target(run_on_gpu, [32, 16, 128]),
    "riscv": Target(run_on_riscv, [16, 16, 8, 4, 2]),
}
