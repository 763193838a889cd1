#!/usr/bin/env python3
"""Compares the CUDA that vmcc makes of plain C with a GPU's limits and NVIDIA's libraries.

Each row is the speed of a workload as a share of its baseline's, both timed warm in this run.
"""

import argparse
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent


class Row(NamedTuple):
    title: str
    workload: str
    baseline: str
    # How much the workload does, in units of what the baseline does.
    amount: float = 1
    build: str = "strict"
    cublas: str = "auto"


# The device copy reads 1 GiB and writes 1 GiB.
PROGRAMS = {
    "streams": [
        Row("DAXPY", "daxpy", "device_copy", 1.5),
        Row("Triad", "triad", "device_copy", 1.5),
        Row("Masked update, f64", "masked64", "device_copy", 1.5),
        Row("Masked update, f32", "masked32", "device_copy", 0.75),
        Row("Blend of two byte arrays", "blend", "device_copy", 0.75),
        Row("Producer and consumer", "chain", "device_copy", 1.5),
        Row("2-D stencil, f64", "stencil64", "device_copy", 0.5),
        Row("2-D stencil, f32", "stencil32", "device_copy", 0.25),
        Row("3-D stencil, f64", "solid", "device_copy"),
        Row("Transpose, f64", "transpose64", "device_copy", 0.5),
        Row("Transpose, f32", "transpose32", "device_copy", 0.25),
        Row("Transpose of odd order, f64", "odd_transpose64", "device_copy", 0.5),
        Row("Transpose of odd order, f32", "odd_transpose32", "device_copy", 0.25),
        Row("Sum", "sum", "cub_sum", 1, "fast"),
        Row("Dot product", "dot", "cub_sum", 2, "fast"),
        Row("Maximum", "maximum", "cub_max"),
        Row("Prefix sum", "prefix", "cub_scan", 1, "fast"),
        Row("Grid times vector", "by_rows", "cub_sum", 0.5),
        Row("Grid times vector", "by_rows", "cub_sum", 0.5, "fast"),
        Row("CSR, Laplacian", "laplacian", "cusparse_laplacian"),
        Row("CSR, Laplacian", "laplacian", "cusparse_laplacian", 1, "fast"),
        Row("CSR, power-law rows", "power_law", "cusparse_power_law", 1, "fast"),
        Row("1 GiB in, then out", "copy", "round_trip"),
    ],
    "contractions": [
        Row("Matrix product, f64", "product64", "peak64"),
        Row("Matrix product, f32", "product32", "peak32"),
        Row("Written in tiles, f64", "tiled", "peak64"),
        Row("Times a transpose, f64", "gram", "peak64"),
        Row("Triangle times matrix, f64", "triangle", "peak64", 0.5),
        Row("Min-plus product, f32", "min_plus", "peak32"),
        Row("Matrix product, f64", "product64", "cublas64", 1, "fast"),
        Row("Matrix product, f32", "product32", "cublas32", 1, "fast"),
        Row("Through structs, f32", "structs", "cublas32", 1, "fast"),
        Row("Through row pointers, f64", "tables", "cublas64", 1, "fast"),
        Row("Without cuBLAS, f64", "product64", "cublas64", 1, "fast", "never"),
        Row("Without cuBLAS, f32", "product32", "cublas32", 1, "fast", "never"),
    ],
}
FLAGS: dict[str, list[str]] = {"strict": [], "fast": ["-ffast-math"]}


def build(vmcc: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for program in PROGRAMS:
        for name, flags in FLAGS.items():
            subprocess.run([str(vmcc), "--target=cuda", *flags, str(HERE / f"{program}.c"),
                            "-o", str(folder / f"{program}-{name}")], check=True)
    subprocess.run(["nvcc", "-O2", "-arch=sm_90", "--fmad=false", str(HERE / "baselines.cu"),
                    "-lcublas", "-lcusparse", "-o", str(folder / "baselines")], check=True)


def measure(folder: Path, only: list[str]) -> None:
    lines = subprocess.check_output([folder / "baselines"], text=True).splitlines()
    baselines = {name: float(seconds) for name, seconds in map(str.split, lines)}
    print("| Work | Flags | ms | Baseline | ms | Share |\n|---|---|---|---|---|---|")
    for program, rows in PROGRAMS.items():
        for row in rows:
            if only and row.workload not in only:
                continue
            seconds = float(subprocess.check_output(
                [str(folder / f"{program}-{row.build}"), row.workload],
                env={**os.environ, "VMCC_OFFLOAD": "always", "VMCC_CUBLAS": row.cublas}))
            baseline = baselines[row.baseline]
            print(f"| {row.title} | {' '.join(FLAGS[row.build])} | {seconds * 1e3:.3f} "
                  f"| {row.baseline} | {baseline * 1e3:.3f} "
                  f"| {row.amount * baseline / seconds:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="the ones to run; default: all")
    parser.add_argument("--vmcc", type=Path, default=HERE / "../../build/bin/vmcc")
    parser.add_argument("--folder", type=Path, default=HERE / "../../build/bench/cuda",
                        help="where the programs go")
    parser.add_argument("--only", choices=["build", "measure"],
                        help="for when the GPU is in another machine")
    args = parser.parse_args()
    if args.only != "measure":
        build(args.vmcc, args.folder.resolve())
    if args.only != "build":
        measure(args.folder.resolve(), args.workloads)


if __name__ == "__main__":
    main()
