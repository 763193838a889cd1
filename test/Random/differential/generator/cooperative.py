"""Nests whose CUDA threads work together: contractions, rows with a reduction, and scans."""

from __future__ import annotations

from .arrays import MATRIX_LAYOUTS, Array, Fill, Layout
from .builder import Builder, Settings
from .indices import CALLS, Index
from .loops import Loop, choose_overlaps, counted_loop, row_loop
from .nest import Nest, Statement, block
from .statements import Body, sometimes
from .values import DOUBLE, FLOAT, Value, arithmetic, convert, select


def has_whole_reals(b: Builder) -> bool:
    """Reals that may be reordered are small whole numbers, whose sums never round."""
    return b.settings.is_exact and b.main_type.is_real


def new_array(b: Builder, layouts: list[Layout]) -> Array:
    fills = [Fill("SMALL")] * CALLS if has_whole_reals(b) else None
    array = b.new_array(b.main_type, b.random.choice(layouts), fills)
    if b.chance(0.9):
        array.padding = [max(0, padding) for padding in array.padding]
    return array


def vector(b: Builder, index: Index) -> Value:
    return b.at(new_array(b, [Layout.POINTER] * 4 + [Layout.GLOBAL, Layout.STRUCTS]), index)


def matrix(b: Builder, first: Index, second: Index) -> Value:
    subscripts = [index + int(b.chance(0.1)) for index in b.random.sample([first, second], 2)]
    return b.at(new_array(b, MATRIX_LAYOUTS), *subscripts)


def make_loop(b: Builder, name: str, lengths: list[int], *edges: Index) -> Loop:
    """Each of its ends may be one of the edges, which makes a triangle."""
    start, end = Index.constant(int(b.chance(0.15))), b.parameter("n", lengths)
    if edges and b.chance(0.2):
        start = b.random.choice(edges) + b.random.randint(0, 1)
    if edges and b.chance(0.2):
        end = b.random.choice(edges) + b.random.randint(0, 1)
    return counted_loop(b, name, start, end)


def accumulate(b: Builder, total: Value, term: Value) -> Statement:
    operator = b.random.choice("+++++-<>" if total.type.is_real else "++++-<>*&|^")
    if operator not in "<>":
        return b.update(total, operator, term)
    term = convert(term, total.type)
    if b.chance(0.5):
        return block(f"if ({term} {operator} {total})", [b.assign(total, term)])
    return b.assign(total, select(f"{term} {operator} {total}", term, total))


def around_sum(b: Builder, target: Value, header: str, term: Value) -> Body:
    """Runs the loop with the header on a scalar, and gives the target what comes of it."""
    total = b.local(b.main_type, is_kept=False)
    start = b.random.choice([Value("0", b.main_type), target, vector(b, b.counters[0])])
    steps = sometimes_positive(b, term, [accumulate(b, total, term)])
    result = arithmetic(total, b.random.choice("+*"), target) if b.chance(0.3) else total
    return [b.assign(total, start), block(header, steps), b.assign(target, result)]


def sometimes_positive(b: Builder, value: Value, body: Body) -> Body:
    return [block(f"if ({value} > 0)", body)] if b.chance(0.15) else body


def contraction(b: Builder) -> Statement:
    sides = [0, 1, 9, 33, 33, 40, 66] + [131] * b.chance(0.15)
    of_i, i = make_loop(b, "i", sides)
    of_j, j = make_loop(b, "j", sides, i)
    of_k, k = make_loop(b, "k", [0, 1, 3, 17, 18, 21, 35], i, j)
    b.counters = [i, j]

    def operand(line: Index) -> Value:
        value = matrix(b, line, k)
        if b.chance(0.2):
            other = vector(b, b.random.choice([line, k]))
            value = arithmetic(value, b.random.choice("-*"), other)
        return value

    term = arithmetic(operand(i), b.random.choice("****+"), operand(j))
    if b.chance(0.15):
        term = arithmetic(term, "+", arithmetic(operand(i), "*", operand(j)))
    target = matrix(b, i, j)
    if b.chance(0.5):
        return block(of_i, [block(of_j, around_sum(b, target, of_k, term))])

    headers = [of_i, of_j, of_k]
    for later in (2, 1):
        name = "ijk"[later - 1]
        if b.chance(0.5) and f" {name}" not in of_k.replace(" int", ""):
            headers[later - 1 : later + 1] = headers[later], headers[later - 1]
        else:
            break
    statement = accumulate(b, target, term)
    for header in reversed(headers):
        statement = block(header, [statement])
    return statement


def matrix_product(b: Builder) -> Statement:
    """One that cuBLAS may take, with its loops in any order."""
    loops = [make_loop(b, name, [0, 2, 18, 33, 40]) for name in "ijk"]
    i, j, k = (counter for _, counter in loops)
    term = arithmetic(matrix(b, i, k), "*", matrix(b, k, j))
    if b.chance(0.4):
        term = arithmetic(term, "*", vector(b, b.random.choice([i, j])))
    statement = b.update(matrix(b, i, j), b.random.choice("++-"), term)
    for header, _ in b.random.sample(loops, 3):
        statement = block(header, [statement])
    return statement


def rows(b: Builder) -> Statement:
    of_i, i = make_loop(b, "i", [0, 1, 3, 20, 40, 100])
    b.counters = [i]
    if b.chance(0.4):
        of_j, j = row_loop(b, "j")
        b.counters = [j]
        term = arithmetic(vector(b, j), "*", vector(b, b.loaded_index()))
        b.counters = [i]
    else:
        of_j, j = make_loop(b, "j", [0, 1, 8, 9, 30, 64, 65, 100, 520], i)
        term = arithmetic(matrix(b, i, j), b.random.choice("*+"), vector(b, j))
    target = vector(b, i)
    if b.chance(0.3):
        return block(of_i, [block(of_j, [accumulate(b, target, term)])])
    body = around_sum(b, target, of_j, term)
    if not b.main_type.is_real and b.chance(0.3):
        body.append(b.update(b.local(b.main_type), "+", target))
    return block(of_i, body)


def scan(b: Builder) -> Statement:
    header, i = make_loop(b, "i", [0, 1, 31, 33, 129, 1024, 1025, 3100])
    b.counters = [i]
    form = b.random.choice(["scalar", "scalar", "memory", "append"])
    if form == "scalar":
        total = b.local(b.main_type, initial=b.random.choice([0, 3]))
        term = vector(b, i)
        steps = [
            *sometimes_positive(b, term, [accumulate(b, total, term)]),
            b.assign(term if b.chance(0.2) else vector(b, i), total),
        ]
        return block(header, b.random.sample(steps, 2))
    if form == "memory":
        sums = new_array(b, [Layout.POINTER, Layout.GLOBAL])
        distance = b.random.choice([1, 1, 1, 1, 2])
        source, target = b.random.sample([b.at(sums, i), b.at(sums, i + distance)], 2)
        term = target if b.chance(0.3) and not b.main_type.is_real else vector(b, i)
        return block(header, [b.assign(target, arithmetic(source, "+", term))])
    rise, count = b.random.randint(1, 2), b.local(b.index_type)
    place = Index(count.text, tuple((0, (high + 2) * rise) for _, high in i.ranges))
    kept = new_array(b, [Layout.POINTER])
    targets = [b.at(kept, place + b.random.randint(0, 1)) for _ in range(rise)]
    steps = [b.assign(target, vector(b, i)) for target in targets]
    steps.insert(b.random.randint(0, rise), Statement(f"{count} += {rise};"))
    if has_whole_reals(b):
        # The builder's own conditions bring in NaNs and quotients, which -ffast-math may change.
        return block(header, [block(f"if ({vector(b, i)} > 0)", steps)])
    return block(header, sometimes(b, steps, 0.9))


def generate_cooperative_nest(seed: int, settings: Settings) -> Nest:
    b = Builder(seed, settings)
    if settings.is_exact and b.chance(0.7):
        b.main_type = b.random.choice([DOUBLE, FLOAT])
    shape = b.random.choices([contraction, matrix_product, rows, scan], [3, 2, 3, 3])[0]
    b.nest.body.append(shape(b))
    b.nest.overlaps = [choose_overlaps(b) for _ in range(CALLS)]
    return b.nest
