"""Imperfect affine nests that update a few arrays in place, so that only a new order of their
iterations is parallel: wavefronts, factorizations, time loops and reused scratch arrays."""

from __future__ import annotations

from .arrays import MATRIX_LAYOUTS, Array, Layout
from .builder import Builder, Settings
from .indices import CALLS, Index
from .loops import ZERO, choose_overlaps, counted_loop
from .nest import Nest, Statement, block
from .values import INT, Value, arithmetic

COUNTER_NAMES = "ijk"
TOTALS_EVERY = 6
LENGTHS = [0, 1, 2, 5, 9, 9, 11, 12]


class Shapes:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.sizes = [b.parameter("n", LENGTHS, constant=0) for _ in range(b.random.randint(1, 2))]
        if b.chance(0.25):
            self.sizes = [Index.constant(b.random.choice([33, 36]))]
        self.matrices = [self._array(MATRIX_LAYOUTS) for _ in range(b.random.randint(1, 3))]
        self.vectors = [self._array([Layout.POINTER, Layout.GLOBAL]) for _ in range(2)]

    def _array(self, layouts: list[Layout]) -> Array:
        array = self.b.new_array(self.b.main_type, self.b.random.choice(layouts))
        if self.b.chance(0.9):
            array.padding = [max(0, padding) for padding in array.padding]
        return array

    def _place(self) -> tuple[Array, list[Index]]:
        b = self.b
        if len(b.counters) == 1 or b.chance(0.15):
            if b.chance(0.3):
                return b.random.choice(self.matrices), [b.counters[-1]] * 2
            return b.random.choice(self.vectors), [b.random.choice(b.counters)]
        return b.random.choice(self.matrices), b.random.sample(b.counters, 2)

    def _at(self, array: Array, subscripts: list[Index], spread: float = 0) -> Value:
        """The same margin for all keeps a neighbour a neighbour."""
        b = self.b
        moved = [s + 1 + (b.random.choice([-1, 1]) if b.chance(spread) else 0) for s in subscripts]
        return b.at(array, *moved)

    def _operand(self, array: Array, subscripts: list[Index]) -> Value:
        form = self.b.random.choices(["neighbour", "pivot", "any"], [3, 3, 4])[0]
        if form == "neighbour":
            return self._at(array, subscripts, spread=0.6)
        if form == "pivot":
            changed = list(subscripts)
            changed[self.b.random.randrange(len(changed))] = self.b.random.choice(self.b.counters)
            return self._at(array, changed)
        return self._at(*self._place(), spread=0.1)

    def _value(self, array: Array, subscripts: list[Index]) -> Value:
        value = self._operand(array, subscripts)
        if self.b.chance(0.6):
            operator = self.b.random.choice("+-*")
            value = arithmetic(value, operator, self._operand(array, subscripts))
        return value

    def assignment(self) -> Statement:
        b = self.b
        array, subscripts = self._place()
        target, value = self._at(array, subscripts), self._value(array, subscripts)
        if b.scalars and b.chance(0.5):
            value = arithmetic(value, "+", b.scalars[-1])
        statement = b.update(target, "+", value) if b.chance(0.6) else b.assign(target, value)
        if b.chance(0.85):
            return statement
        left, right = b.random.choices(b.counters, k=2)
        affine = f"{left} {b.random.choice(['<', '>=', '==', '!='])} {right + 1}"
        test = affine if b.chance(0.6) else f"{self._operand(array, subscripts)} > 0"
        return block(f"if ({test})", [statement])

    def _header(self) -> tuple[str, Index]:
        b = self.b
        start, end = ZERO, b.random.choice(self.sizes)
        if b.counters and b.chance(0.4):
            edge = b.random.choice(b.counters) + b.random.randint(0, 1)
            start, end = (ZERO, edge) if b.chance(0.5) else (edge, end)
        return counted_loop(b, COUNTER_NAMES[len(b.counters)], start, end)

    def scalar_sum(self) -> list[Statement]:
        b = self.b
        total = b.local(b.main_type, is_kept=False)
        header, counter = self._header()
        b.counters.append(counter)
        step = b.update(total, "+", self._value(*self._place()))
        b.counters.pop()
        b.scalars.append(total)
        return [Statement(f"{total} = 0;"), block(header, [step]), self.assignment()]

    def through_scratch(self) -> list[Statement]:
        """Fills a vector, not always all of it, and then reads it."""
        b = self.b
        scratch, size = self._array([Layout.POINTER, Layout.GLOBAL]), b.random.choice(self.sizes)
        row, matrix = b.counters[-1], b.random.choice(self.matrices)
        loops = []
        for fills in True, False:
            header, counter = counted_loop(b, COUNTER_NAMES[len(b.counters)], ZERO, size)
            cell = self._at(scratch, [counter], spread=0.1)
            element = self._at(matrix, [row, counter], spread=0.1)
            step = b.assign(cell, element) if fills else b.update(element, "+", cell)
            loops.append(block(header, [step]))
        return loops

    def _total(self, value: Value) -> Statement:
        b = self.b
        total = b.local(value.type, initial=b.random.choice([0, 1, -3, 3]))
        if b.chance(0.3):
            return b.update(total, b.random.choice("+-" if value.type.is_real else "+-*&|^"), value)
        test = f"{value} {b.random.choice(['<', '>', '<', '>', '<=', '>='])} {total}"
        if b.chance(0.2):
            return Statement(f"{total} = {test} ? {value} : {total};")
        places = b.random.sample(b.counters, b.random.randint(0, len(b.counters)))
        notes = [Statement(f"{b.local(INT, initial=-1)} = {counter};") for counter in places]
        return block(f"if ({test})", [b.assign(total, value), *notes])

    def sweep_with_totals(self, depth: int) -> Statement:
        """Updates each cell from its neighbours, and keeps sums or records of the cells."""
        b = self.b
        headers = []
        for _ in range(depth):
            header, counter = self._header()
            headers.append(header)
            b.counters.append(counter)
        matrix, (row, column) = self.matrices[0], b.counters[-2:]
        cell = self._at(matrix, [row, column])
        above, before = b.at(matrix, row, column + 1), b.at(matrix, row + 1, column)
        body = [b.update(cell, "+", arithmetic(above, b.random.choice("+-"), before))]
        for _ in range(b.random.randint(1, 2)):
            total = self._total(b.random.choice([cell, self._operand(matrix, [row, column])]))
            guarded = block(f"if ({self._operand(matrix, [row, column])} > 0)", [total])
            body.insert(b.random.randint(0, len(body)), guarded if b.chance(0.2) else total)
        for header in reversed(headers):
            body = [block(header, body)]
        b.counters.clear()
        return body[0]

    def loop(self, depth: int) -> Statement:
        b = self.b
        header, counter = self._header()
        b.counters.append(counter)
        scalars = list(b.scalars)
        body = [self.assignment() for _ in range(b.chance(0.25))]
        if depth > 1 and b.chance(0.12):
            body += self.through_scratch()
        elif depth > 1:
            if b.chance(0.2):
                body += self.scalar_sum()
            elif b.chance(0.15):
                pivot = b.local(b.main_type, is_kept=False)
                body.append(b.assign(pivot, self._value(*self._place())))
                b.scalars.append(pivot)
            body += [self.loop(b.random.randint(1, depth - 1)) for _ in range(1 + b.chance(0.3))]
        body += [self.assignment() for _ in range(depth == 1 or b.chance(0.2))]
        b.scalars = scalars
        b.counters.pop()
        return block(header, body)


def generate_reorderable_nest(seed: int, settings: Settings) -> Nest:
    b = Builder(seed, settings)
    shapes = Shapes(b)
    if seed % TOTALS_EVERY == 0:
        b.nest.body.append(shapes.sweep_with_totals(b.random.choice([2, 2, 3])))
    elif b.chance(0.25):
        steps = b.parameter("n", [0, 1, 3, 40 if b.chance(0.2) else 4], constant=0.2)
        sweeps = [shapes.loop(b.random.randint(1, 2)) for _ in range(b.random.randint(1, 3))]
        b.nest.body.append(block(f"for (int step = 0; step < {steps}; step++)", sweeps))
    else:
        b.nest.body.append(shapes.loop(b.random.randint(2, 3)))
    b.nest.overlaps = [choose_overlaps(b) if b.chance(0.3) else {} for _ in range(CALLS)]
    return b.nest
