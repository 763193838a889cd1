"""Runs generated nests, many to a program, and shrinks each one that goes wrong."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

from .generator.builder import Settings
from .generator.cooperative import generate_cooperative_nest
from .generator.loops import generate_nest
from .generator.nest import Nest, Statement, program_text
from .generator.own_data import generate_own_data_nest
from .generator.reorderable import generate_reorderable_nest
from .generator.streaming import generate_streaming_nest
from .seeds import Seeds
from .targets import WRONG_RESULT, Failure, Outcome, Target, Workshop, run_reference

#: The nests with seeds from N * BATCH on share their settings and a program.
BATCH = 40
EXACT_EVERY = 7
GENERATORS = {
    "any": generate_nest,
    "reorderable": generate_reorderable_nest,
    "cooperative": generate_cooperative_nest,
    "streaming": generate_streaming_nest,
    "own-data": generate_own_data_nest,
}


@dataclass
class Tally:
    nests: int = 0
    failures: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    transformations: Counter[str] = field(default_factory=Counter)
    nests_transformed: int = 0
    nests_run_in_parallel: int | None = None

    def add(self, nests: Sequence[Nest], outcome: Outcome) -> None:
        names = {nest.name for nest in nests}
        loops = [loop for loop in outcome.loops if loop["function"] in names]
        self.verdicts.update(loop["verdict"] for loop in loops)
        self.transformations.update(name for loop in loops for name in loop["transformations"])
        self.nests_transformed += len(
            {loop["function"] for loop in loops if loop["verdict"] not in ("scalar", "host")}
        )
        if outcome.ran_in_parallel is not None:
            so_far = self.nests_run_in_parallel or 0
            self.nests_run_in_parallel = so_far + len(names & outcome.ran_in_parallel)

    def print(self) -> None:
        for title, counts in ("loops", self.verdicts), ("transformation", self.transformations):
            for name, count in counts.most_common():
                print(f"{title}: {name}: {count}")
        print(f"nests vectorized or offloaded: {self.nests_transformed}")
        if self.nests_run_in_parallel is not None:
            print(f"nests seen to run that way: {self.nests_run_in_parallel}")
        print(f"{self.nests} nests, {self.failures} failed")


@dataclass
class Trial:
    """One way to build and run programs."""

    shop: Workshop
    target: Target
    settings: Settings
    extra_flags: Sequence[str]

    @property
    def macros(self) -> list[str]:
        return ["-DIGNORE_SIGN_OF_ZERO"] * self.settings.is_exact

    @property
    def flags(self) -> list[str]:
        return [*self.macros, *["-ffast-math"] * self.settings.is_exact, *self.extra_flags]

    def run(self, nests: Sequence[Nest]) -> Outcome | Failure:
        source = self.shop.folder / "nests.c"
        source.write_text(program_text(nests))
        # A failure here is the generator's, and ends the run.
        expected = run_reference(self.shop, source, self.macros)
        try:
            outcome = self.target.run(self.shop, source, self.flags, self.settings.mvl)
        except Failure as failure:
            return failure
        return outcome if outcome.output == expected else Failure(WRONG_RESULT, "not gcc's output")


def remove_each(items: list[Any], still_fails: Callable[[], bool]) -> None:
    for position in reversed(range(len(items))):
        item = items.pop(position)
        if not still_fails():
            items.insert(position, item)


def shrink(nest: Nest, trial: Trial, failure: Failure) -> None:
    """Removes the calls and statements that the failure does not need."""

    def still_fails() -> bool:
        result = trial.run([nest])
        return isinstance(result, Failure) and result.program == failure.program

    def shrink_body(body: list[Statement]) -> None:
        remove_each(body, still_fails)
        for statement in body:
            shrink_body(statement.body)

    remove_each(nest.calls, still_fails)
    shrink_body(nest.body)


@dataclass
class Campaign:
    shop: Workshop
    target_name: str
    target: Target
    flags: Sequence[str]
    finds: Path
    most_failures: int
    generate: Callable[[int, Settings], Nest]
    tally: Tally = field(default_factory=Tally)

    def run(self, seeds: Seeds) -> bool:
        """Returns whether every nest was right."""
        for members in seeds.in_batches(BATCH):
            if self.tally.failures >= self.most_failures:
                break
            batch = members.start // BATCH
            mvl = self.target.mvls[batch % len(self.target.mvls)]
            settings = Settings(mvl, is_exact=batch % EXACT_EVERY == EXACT_EVERY - 1)
            nests = [self.generate(seed, settings) for seed in members]
            self._test(nests, Trial(self.shop, self.target, settings, self.flags))
        self.tally.print()
        return self.tally.failures == 0

    def _test(self, nests: list[Nest], trial: Trial) -> None:
        if self.tally.failures >= self.most_failures:
            return
        result = trial.run(nests)
        if isinstance(result, Outcome):
            self.tally.nests += len(nests)
            self.tally.add(nests, result)
        elif len(nests) == 1:
            self.tally.nests += 1
            shrink(nests[0], trial, result)
            self._save(nests, trial, result)
        else:
            failures_before, half = self.tally.failures, len(nests) // 2
            self._test(nests[:half], trial)
            self._test(nests[half:], trial)
            if self.tally.failures == failures_before:
                self._save(nests, trial, result)

    def _save(self, nests: list[Nest], trial: Trial, failure: Failure) -> None:
        self.tally.failures += 1
        self.finds.mkdir(parents=True, exist_ok=True)
        path = self.finds / f"{self.target_name}-{nests[0].name}.c"
        how = " ".join([f"on {self.target_name} with mvl={trial.settings.mvl}", *trial.flags])
        path.write_text(f"// Fails {how}\n{program_text(nests)}")
        print(f"{path}: {how}: {failure}", flush=True)
