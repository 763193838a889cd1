"""Times random strided accesses by the manual's rules, one cycle at a time."""

import random
import subprocess
from dataclasses import dataclass

STARTUP = 12


@dataclass
class Booking:
    word: int
    is_store: bool
    start: int
    end: int


@dataclass
class Banks:
    lanes: int
    count: int
    busy: int
    booked: list[Booking]

    def fit(self, word: int, is_store: bool, cycle: int) -> int:
        rivals = [b for b in self.booked if b.end > cycle and (b.word - word) % self.count == 0]
        cycle = max([cycle] + [b.end for b in rivals if b.word == word and is_store | b.is_store])
        while any(abs(b.start - cycle) < self.busy for b in rivals):
            cycle += 1
        self.booked.append(Booking(word, is_store, cycle, cycle + self.busy))
        return cycle

    def access(self, words: list[int], is_store: bool, cycle: int) -> int:
        """Returns the cycle in which the last element starts."""
        self.booked = [b for b in self.booked if b.end > cycle - 1000]
        starts: list[int] = []
        for index, word in enumerate(words):
            cycle += starts.count(cycle) == self.lanes
            if index and word == words[index - 1]:
                self.booked[-1].end = max(self.booked[-1].end, cycle + 1)
            else:
                cycle = self.fit(word, is_store, cycle)
            starts.append(cycle)
        return cycle


def compare(rng: random.Random) -> None:
    banks = Banks(rng.choice([1, 2, 4]), rng.choice([7, 8, 32, 64]), rng.choice([1, 3, 6]), [])
    machine = f"memory-pipes=3,lanes={banks.lanes},banks={banks.count},bank-busy={banks.busy}"
    accesses = [
        (rng.random() < 0.4, 20000 + rng.randrange(300), rng.choice([0, 1, 3, 8, 8, -8, 16, 40]))
        for _ in range(60)
    ]
    lines = [".data", ".space 40000", ".text"]
    for number, (is_store, base, stride) in enumerate(accesses):
        access = "SVWS.B (R1,R2),V7" if is_store else f"LVWS.B V{number % 7},(R1,R2)"
        lines += [f"LI R1,{base}", f"LI R2,{stride}", access]
    timeline = subprocess.run(
        ["vmips-sim", "--timeline", "--set", machine, "-"],
        input="\n".join(lines), capture_output=True, text=True, check=True,
    ).stderr.splitlines()[4::3]

    overwritable = [0] * 7
    for number, (row, (is_store, base, stride)) in enumerate(zip(timeline, accesses, strict=True)):
        start, done = map(int, row.split()[:2])
        if not is_store:
            start = max(start, overwritable[number % 7] - STARTUP)
        words = [(base + i * stride) // 8 for i in range(64)]
        if (expected := banks.access(words, is_store, start) + STARTUP + 1) != done:
            raise SystemExit(f"with {machine}, expected {expected}: {row}")
        if not is_store:
            overwritable[number % 7] = done + 1 - 64 // banks.lanes


for seed in range(12):
    compare(random.Random(seed))
