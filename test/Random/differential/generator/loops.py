"""The loops of a nest, and the entry point of the generator."""

from __future__ import annotations

from typing import Callable

from . import idioms  # noqa: F401 (it registers more kinds of statement)
from .arrays import Array, Fill, Layout
from .builder import Builder, Settings
from .indices import CALLS, Index
from .nest import Nest, Statement, block
from .statements import Body, statements, store
from .values import BYTE, INT, Value, arithmetic

COUNTER_NAMES = "ijk"
SHORT_LENGTHS = [0, 1, 2, 3, 3, 4, 4, 5, 6]
MOST_ENTRIES_IN_A_ROW = 9
#: The harness gives one row in sixteen up to this many entries more.
LONG_ROW = 100
ZERO = Index.constant(0)

Loop = tuple[str, Index]


def long_lengths(b: Builder, depth: int) -> list[int]:
    """Trip counts around the vector length, and ones that make vector code pay."""
    mvl = b.settings.mvl
    lengths = [mvl - 1, mvl, mvl + 1, 2 * mvl, 2 * mvl + 1, 3 * mvl - 1, 19, 33, 45]
    if depth == 1:
        return lengths + [0, 1, 2, 70, 150]
    return [length for length in lengths if length <= (70 if depth == 2 else 35)]


def counted_loop(b: Builder, name: str, start: Index, end: Index) -> Loop:
    if not b.index_type.is_signed:
        start, end = start.not_negative(), end.not_negative()
    counter, kind = Index.between(name, start, end), b.index_type.name
    step = b.parameter("h", [1, 2, 3, 5], constant=0.5)
    headers = {
        f"for ({kind} {name} = {start}; {name} < {end}; {name}++)": 20,
        f"for ({kind} {name} = {start}; {name} < {end}; {name} += {step})": 3,
        f"for ({kind} {name} = {end}; {name}-- > {start};)": 2,
    }
    if b.index_type.is_signed:
        headers[f"for ({kind} {name} = {start}; {name} <= {end + -1}; {name}++)"] = 2
        headers[f"for ({kind} {name} = {end + -1}; {name} >= {start}; {name}--)"] = 2
    return b.random.choices(list(headers), list(headers.values()))[0], counter


def sentinel_loop(b: Builder, name: str, length: Index) -> Loop:
    """A loop that runs to the zero at the very end of an array."""
    fills = [Fill("ENDED", end) for end, _ in length.ranges]
    array = b.new_array(b.random.choice([BYTE, INT]), Layout.POINTER, fills)
    test = b.at(array, Index.between(name, ZERO, length + 1))
    header = f"for ({b.index_type.name} {name} = 0; {test}; {name}++)"
    return header, Index.between(name, ZERO, length)


def row_loop(b: Builder, name: str) -> Loop:
    """The entries of one row of a compressed sparse matrix."""
    row = b.counters[-1]
    kinds = b.random.choices(["RISING", "UNEVEN"], k=CALLS)
    starts = b.new_array(INT, Layout.POINTER, [Fill(kind, MOST_ENTRIES_IN_A_ROW) for kind in kinds])
    here = row.not_negative()
    first, last = b.at(starts, here), b.at(starts, here + 1)
    ranges = tuple(
        (0, (high + 1) * MOST_ENTRIES_IN_A_ROW + (high // 16 + 1) * LONG_ROW)
        for _, high in here.ranges
    )
    return f"for ({b.index_type.name} {name} = {first}; {name} < {last}; {name}++)", Index(
        name, ranges
    )


def choose_loop(b: Builder, lengths: list[int]) -> Loop:
    name = COUNTER_NAMES[len(b.counters)]
    end = b.parameter("n", lengths, constant=0.25)
    if b.counters and b.chance(0.2):
        edge = b.counters[-1] + b.random.choice([0, 0, 1])
        if b.chance(0.5):
            return counted_loop(b, name, ZERO, edge)
        return counted_loop(b, name, edge, end)
    if b.chance(0.04):
        return sentinel_loop(b, name, end)
    start = b.parameter("l", [0, 1, 2, -3]) if b.chance(0.1) else Index.constant(b.chance(0.25) + 0)
    return counted_loop(b, name, start, end)


def sometimes_guarded(b: Builder, body: Body) -> Body:
    """Lets only some iterations of the loop around it run the body."""
    if b.chance(0.85):
        return body
    if b.chance(0.4):
        return [block(f"if ({b.condition()})", body)]
    limit = b.parameter("e", [0, 1, 3, 12], constant=0.5)
    return [block(f"if ({b.counter_value()} {b.random.choice('<>')} {limit})", body)]


def fill_loop(b: Builder, loop: Loop, inner_lengths: list[list[int]]) -> Statement:
    header, counter = loop
    b.counters.append(counter)
    if not inner_lengths:
        body = statements(b, b.random.choice([1, 1, 1, 1, 2, 2, 3]))
    elif b.chance(0.2):
        body = inner_sum(b, choose_loop(b, inner_lengths[0]))
        body = sometimes_guarded(b, body)
    else:
        body = statements(b, b.chance(0.15), may_be_compound=False)
        for _ in range(1 + b.chance(0.12)):
            inner = fill_loop(b, choose_loop(b, inner_lengths[0]), inner_lengths[1:])
            body += sometimes_guarded(b, [inner])
        body += statements(b, b.chance(0.15), may_be_compound=False)
    b.counters.pop()
    return block(header, body)


def inner_sum(b: Builder, loop: Loop, is_sparse: bool = False) -> Body:
    """A sum for each outer iteration, as in a product of matrices."""
    in_memory = b.chance(0.3)
    total = b.element() if in_memory else b.local(b.main_type, is_kept=False)
    header, counter = loop
    outer, b.counters = b.counters, [counter] if is_sparse else b.counters + [counter]
    factor = b.element()
    if is_sparse:
        factor = b.at(b.new_array(b.main_type, Layout.POINTER), b.loaded_index())
    step = b.update(total, "+", arithmetic(b.element(), "*", factor))
    b.counters = outer
    if in_memory:
        return [Statement(f"{total} = 0;")] * b.chance(0.5) + [block(header, [step])]
    return [Statement(f"{total} = 0;"), block(header, [step]), store(b, total)]


def sparse_product(b: Builder) -> Statement:
    header, row = choose_loop(b, long_lengths(b, depth=2))
    b.counters.append(row)
    body = inner_sum(b, row_loop(b, "j"), is_sparse=True)
    b.counters.pop()
    return block(header, body)


def whole_rows(b: Builder) -> Statement:
    """Short rows that follow each other in memory, so the two loops can be collapsed."""
    rows = Index.between("i", ZERO, height := b.parameter("n", [0, 1, 7, 20, 40]))
    columns = Index.between("j", ZERO, width := b.parameter("n", [1, 2, 3, 4, 7], constant=0.5))
    layouts = [Layout.POINTER] + [Layout.FIXED] * width.text.isdigit()

    def element() -> Value:
        array = b.new_array(b.some_type(), b.random.choice(layouts))
        if not array.is_matrix:
            return b.at(array, rows * width + columns)
        array.padding = [0] * CALLS
        return b.at(array, rows, columns)

    value = arithmetic(element(), b.random.choice("+-*"), element())
    statement = (
        b.assign(element(), value) if b.chance(0.7) else b.update(b.local(b.main_type), "+", value)
    )
    kind = b.index_type.name
    inner = block(f"for ({kind} j = 0; j < {width}; j++)", [statement])
    return block(f"for ({kind} i = 0; i < {height}; i++)", [inner])


def shared_operands(b: Builder) -> Statement:
    """Rows that use the same vectors, which asks for unroll-and-jam."""
    outer_header, i = choose_loop(b, [1, 2, 5, 8, 11, 19])
    b.counters.append(i)
    scale = b.local(b.main_type, is_kept=False)
    before = [b.assign(scale, b.element())]
    after = statements(b, b.chance(0.1), may_be_compound=False)
    header, j = counted_loop(b, "j", ZERO, b.parameter("n", long_lengths(b, 2), constant=0.4))
    b.counters.append(j)
    layout = b.random.choice([Layout.FIXED, Layout.VARIABLE, Layout.FLAT])
    matrix, other = (b.new_array(b.main_type, layout) for _ in range(2))
    vector = b.new_array(b.main_type, Layout.POINTER)

    def row(array: Array) -> Value:
        return b.at(array, i + b.random.choice([0, 1, 2]), j + b.random.choice([0] * 7 + [1]))

    def line() -> Value:
        return b.at(vector, j + b.random.choice([0] * 9 + [1]))

    steps: list[Callable[[], Statement]] = [
        lambda: b.update(line(), "+", arithmetic(scale, "*", row(matrix))),
        lambda: b.update(row(matrix), "-", arithmetic(scale, "*", line())),
        lambda: b.assign(row(other), arithmetic(row(matrix), "+", row(matrix))),
        lambda: b.assign(row(matrix), arithmetic(row(matrix), "+", line())),
    ]
    body = [step() for step in b.random.choices(steps, k=b.random.choice([1, 1, 2]))]
    b.counters.clear()
    return block(outer_header, [*before, block(header, body), *after])


def time_loop(b: Builder) -> Statement:
    """Repeats two loops, with a counter that no subscript uses."""
    b.repeats = b.random.randint(2, 3)
    body = [dense_nest(b), dense_nest(b)]
    header = f"for (int step = 0; step < {b.repeats}; step++)"
    b.repeats = 1
    return block(header, body)


def dense_nest(b: Builder) -> Statement:
    depth = b.random.choices([1, 2, 3], [58, 34, 8])[0]
    lengths = [long_lengths(b, depth)] + [SHORT_LENGTHS] * (depth - 1)
    if depth == 2 and b.chance(0.4):
        lengths = [[9, 14, 20, 27]] * 2
    b.random.shuffle(lengths)
    return fill_loop(b, choose_loop(b, lengths[0]), lengths[1:])


def choose_overlaps(b: Builder) -> dict[str, tuple[Array, int]]:
    """For one call, makes a pointer point into another array of its type."""
    arrays = [
        array
        for array in b.nest.arrays
        if array.is_plain_data
        and not array.is_restrict
        and array.layout in (Layout.POINTER, Layout.FLAT)
    ]
    pairs = [(x, y) for x in arrays for y in arrays if x is not y and x.type == y.type]
    if not pairs or b.chance(0.55):
        return {}
    pointer, owner = b.random.choice(pairs)
    mvl = b.settings.mvl
    offsets = [*range(-8, 9), 0, 0, 1, -1, mvl - 1, mvl, 1 - mvl, -mvl, 33]
    return {pointer.name: (owner, b.random.choice(offsets))}


def generate_nest(seed: int, settings: Settings) -> Nest:
    b = Builder(seed, settings)
    for _ in range(1 + b.chance(0.1)):
        shape = b.random.choices(
            [dense_nest, sparse_product, time_loop, whole_rows, shared_operands], [83, 5, 4, 3, 5]
        )[0]
        b.nest.body.append(shape(b))
    b.nest.overlaps = [choose_overlaps(b) for _ in range(CALLS)]
    return b.nest
