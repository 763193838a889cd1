"""Nests whose iterations keep to data of their own, which only a check can show: columns that
the data picks, scratch arrays of any length, and the edges of a grid. Some calls break the rule."""

from __future__ import annotations

from .arrays import MATRIX_LAYOUTS, Array, Layout
from .builder import Builder, Settings
from .indices import CALLS, Index
from .loops import ZERO, choose_overlaps, counted_loop
from .nest import Nest, Statement, block
from .values import INT, Value, arithmetic

ROWS = [0, 1, 5, 33, 40]
COLUMNS = [0, 1, 3, 9, 12]
CONTIGUOUS = [Layout.FIXED, Layout.VARIABLE, Layout.FLAT, Layout.FLAT]


class Bodies:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.height = Index.constant(36) if b.chance(0.2) else b.parameter("n", ROWS, constant=0)
        self.width = b.parameter("n", COLUMNS, constant=0.3)

    def _matrix(self, layouts: list[Layout]) -> Array:
        return self.b.new_array(self.b.main_type, self.b.random.choice(layouts))

    def _enter(self, name: str, end: Index, start: Index = ZERO) -> str:
        header, counter = counted_loop(self.b, name, start, end)
        self.b.counters.append(counter)
        return header

    def _leave(self, header: str, body: list[Statement]) -> Statement:
        self.b.counters.pop()
        return block(header, body)

    def _change(self, target: Value, value: Value) -> Statement:
        b = self.b
        if b.chance(0.4):
            return b.assign(target, value)
        return b.update(target, b.random.choice("++-*"), value)

    def _touch_row(self, matrix: Array, row: Index, column: Index) -> Statement:
        b = self.b
        if b.chance(0.1):
            row += b.random.choice([1, -1])
        if b.chance(0.15):
            column += b.random.choice([1, -1, 2])
        if b.chance(0.1):
            column = Index.constant(column.limits[1]) - column
        if b.chance(0.2):
            return self._change(b.new_element(), b.at(matrix, row, column))
        return self._change(b.at(matrix, row, column), b.expression(1))

    def _list(self, matrix: Array, row: Index) -> list[Statement]:
        b = self.b
        count = b.local(INT, is_kept=False)
        header = self._enter("j", self.width)
        place = Index.between(f"{count}++", ZERO, self.width)
        add = block(f"if ({b.condition()})", [b.assign(b.at(matrix, row, place), b.leaf())])
        return [Statement(f"{{ {count} = 0;", [self._leave(header, [add])], "}")]

    def picked_columns(self) -> Statement:
        b = self.b
        outer, matrix = self._enter("i", self.height), self._matrix(CONTIGUOUS)
        row, body = b.counters[0], []
        for _ in range(b.random.randint(2, 3)):
            form = b.random.choice(["one", "sweep", "scatter", "list"])
            if form == "one":
                body.append(self._touch_row(matrix, row, b.loaded_index()))
            elif form == "list":
                body += self._list(matrix, row)
            else:
                header = self._enter("j", self.width)
                column = b.counters[-1] if form == "sweep" else b.loaded_index()
                body.append(self._leave(header, [self._touch_row(matrix, row, column)]))
        return self._leave(outer, body)

    def _declare(self, name: str, length: Index) -> tuple[str, str]:
        """The start and the end of a scope with an array of zeros."""
        kind = self.b.main_type.name
        size = f"{length.operand} * sizeof({kind})"
        clear = f"for (int z = 0; z < {length}; z++) {name}[z] = 0;"
        if self.b.chance(0.3):
            clear = f"__builtin_memset({name}, 0, {size});"
        return self.b.random.choice([
            (f"{{ {kind} {name}[{length}]; {clear}", "}"),
            (f"{{ {kind} *{name} = malloc({size}); {clear}", f"free({name}); }}"),
            (f"{{ {kind} *{name} = calloc({length}, sizeof({kind}));", f"free({name}); }}"),
        ])

    def scratch(self) -> Statement:
        b = self.b
        outer, name = self._enter("i", self.height), b.new_name("w")
        length = b.parameter("n", [1, 7, 7, 70, 70, 5000], constant=0.3)
        start, end = self._declare(name, length)

        def cell(index: Index) -> Value:
            return Value(f"{name}[(unsigned long)({index}) % {length}]", b.main_type)

        steps = []
        for _ in range(b.random.randint(1, 2)):
            header = self._enter("j", self.width)
            target = cell(b.loaded_index() if b.chance(0.6) else b.counters[-1])
            value = arithmetic(b.leaf(), "+", cell(b.counters[-1] + 1))
            steps.append(self._leave(header, [self._change(target, value)]))
        steps.append(self._change(b.new_element(), cell(b.loaded_index())))
        return self._leave(outer, [Statement(start, steps, end)])

    def edges(self) -> Statement:
        b = self.b
        grid, last = self._matrix([Layout.ROWS] * 3 + MATRIX_LAYOUTS), self.height
        grid.padding = [max(0, padding) for padding in grid.padding]
        header = self._enter("i", last + 1, ZERO + 1)
        along, body = b.counters[0], []
        for _ in range(b.random.randint(2, 4)):
            edge, inside = b.random.choice([(ZERO, ZERO + 1), (last + 1, last), (ZERO, last)])
            if b.chance(0.1):
                edge, inside = inside, edge
            order = b.random.choice([1, -1])
            target, source = (b.at(grid, *[at, along][::order]) for at in (edge, inside))
            body.append(self._change(target, source))
        return self._leave(header, body)

    def assembly(self) -> Statement:
        b = self.b
        outer = self._enter("i", self.height)
        node = b.at(b.new_array(b.main_type, Layout.GLOBAL), b.loaded_index())
        header = self._enter("j", self.width)
        step = b.update(node, b.random.choice("++-"), b.new_element(b.main_type))
        return self._leave(outer, [self._leave(header, [step])])


def generate_own_data_nest(seed: int, settings: Settings) -> Nest:
    b = Builder(seed, settings)
    b.reuse = 0.1 * b.chance(0.3)
    bodies = Bodies(b)
    makers = [bodies.picked_columns] * 4 + [bodies.scratch] * 2 + [bodies.edges] * 2
    nest = b.random.choice(makers + [bodies.assembly])()
    if b.chance(0.15):
        nest = block("for (int step = 0; step < 2; step++)", [nest])
    b.nest.body.append(nest)
    b.nest.overlaps = [choose_overlaps(b) if b.chance(0.2) else {} for _ in range(CALLS)]
    return b.nest
