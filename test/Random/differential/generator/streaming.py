"""Nests that only memory bounds: element-wise work, stencils and transposes.

Some come in chains that can be fused, and some in tiles.
"""

from __future__ import annotations

from . import values
from .arrays import FIELDS, Array, Layout
from .builder import Builder, Settings
from .cooperative import accumulate
from .indices import CALLS, Index
from .loops import choose_overlaps, counted_loop
from .nest import Nest, block
from .statements import Body
from .values import Value, arithmetic

GRID_LAYOUTS = [Layout.FIXED, Layout.VARIABLE, Layout.FLAT] * 4 + [Layout.ROWS]
LINE_LAYOUTS = [Layout.POINTER] * 4 + [Layout.GLOBAL, Layout.STRUCTS]
ZERO = Index.constant(0)
Subscripts = tuple[Index, ...]


def new_array(b: Builder) -> Array:
    layouts = GRID_LAYOUTS if len(b.counters) > 1 else LINE_LAYOUTS
    array = b.new_array(b.some_type(), b.random.choice(layouts))
    if b.chance(0.9):
        array.padding = [max(0, padding) for padding in array.padding]
    return array


def elements(b: Builder, array: Array, at: Subscripts) -> list[Value]:
    """One, or all members of a struct."""
    fields = FIELDS if array.layout == Layout.STRUCTS else FIELDS[0]
    return [array.element(tuple(index.not_negative() for index in at), field) for field in fields]


def neighbours(b: Builder) -> Value:
    """Combines elements of a new array that lie around the point, or around its mirror image."""
    array, at = new_array(b), b.counters[:: b.random.choice([1, 1, 1, -1])]
    found = elements(b, array, tuple(at))
    for _ in range(b.random.choice([0, 0, 1, 2, 4])):
        found += elements(b, array, tuple(index + b.random.randint(0, 2) for index in at))
    total = found[0]
    for other in found[1:]:
        total = arithmetic(total, b.random.choice("+-"), other)
    return total


def point(b: Builder) -> Body:
    value = neighbours(b)
    for _ in range(b.random.randint(0, 2)):
        value = arithmetic(value, b.random.choice("+*"), neighbours(b))
    body: Body = []
    if b.chance(0.3):
        total = b.local(b.random.choice([values.INT, values.LONG, values.BYTE]))
        body.append(accumulate(b, total, values.convert(value, values.INT)))
    elif b.chance(0.15):
        best, where = b.local(value.type), b.local(values.INT)
        position = arithmetic(b.counter_value(), "+", b.counter_value())
        body.append(
            block(f"if ({value} > {best})", [b.assign(best, value), b.assign(where, position)])
        )
    if not body or b.chance(0.4):
        for target in elements(b, new_array(b), tuple(b.counters)):
            body.append(b.update(target, "+", value) if b.chance(0.4) else b.assign(target, value))
    if b.chance(0.35):
        test = b.random.choice([neighbours(b), value, b.counter_value()])
        body = [block(f"if ({test} > {b.random.choice([0, 0, 7])})", body)]
    return body


def make_loops(b: Builder) -> list[str]:
    sides = [[0, 1, 9, 33, 130, 257, 700, 1500]]
    if b.chance(0.5):
        sides = [[0, 1, 9, 12, 30, 70], [0, 1, 16, 33, 48, 67, 130]]
    loops = [
        counted_loop(b, name, Index.constant(b.random.randint(0, 1)), b.parameter("n", lengths))
        for name, lengths in zip("ij", sides)
    ]
    b.counters = [counter for _, counter in loops]
    return [header for header, _ in loops]


def inside(headers: list[str], body: Body) -> Body:
    for header in reversed(headers):
        body = [block(header, body)]
    return body


def sweep(b: Builder) -> Body:
    headers = make_loops(b)
    return inside(headers, point(b))


def mirror(b: Builder) -> Body:
    """Changes a square in place, with stores on both sides of its diagonal."""
    side = b.parameter("n", [0, 1, 9, 33, 70])
    of_i, i = counted_loop(b, "i", ZERO, side)
    of_j, j = counted_loop(b, "j", *b.random.choice([(ZERO, i), (i + 1, side)]))
    b.counters = [i, j]
    square = new_array(b)
    first, second = b.random.sample([b.at(square, i, j), b.at(square, j, i)], 2)
    kept = b.local(square.type, is_kept=False)
    value = arithmetic(second, "+", neighbours(b)) if b.chance(0.4) else second
    body = [b.assign(kept, first), b.assign(first, value), b.assign(second, kept)]
    return inside([of_i, of_j], [block(f"if ({first} > 0)", body)] if b.chance(0.2) else body)


def chain(b: Builder) -> Body:
    """Sweeps over the same arrays, mostly at the same places."""
    headers, arrays = make_loops(b), [new_array(b) for _ in range(3)]

    def element() -> Value:
        at = tuple(index + int(b.chance(0.04)) for index in b.counters)
        return elements(b, b.random.choice(arrays), at)[0]

    sweeps: Body = []
    for _ in range(b.random.randint(2, 3)):
        body = [b.assign(element(), arithmetic(element(), b.random.choice("+*"), element()))]
        if b.chance(0.25):
            body = [block(f"if ({element()} > 0)", body)]
        if b.chance(0.2):
            total = b.local(values.LONG)
            body.append(accumulate(b, total, values.convert(element(), values.INT)))
        sweeps += inside(headers, body)
    return sweeps


def tiles(b: Builder) -> Body:
    """Each element takes its updates along k, or in some nests along j and k."""
    kind, over_tiles, over_points = b.index_type.name, [], []
    for name in "ijk":
        end, side = b.parameter("n", [0, 1, 8, 13, 16, 35]), b.random.choice([4, 8, 5])
        corner, counter = name * 2, Index.between(name, ZERO, end + side)
        test = f"{name} < {corner} + {side}"
        test = b.random.choice([test, *[f"{test} && {name} < {end}"] * 3])
        if name == "i" or b.chance(0.7):
            over_tiles.append(f"for ({kind} {corner} = 0; {corner} < {end}; {corner} += {side})")
            over_points.append(f"for ({kind} {name} = {corner}; {test}; {name}++)")
        else:
            over_points.append(f"for ({kind} {name} = 0; {name} < {end}; {name}++)")
        b.counters.append(counter)
    i, j, k = b.counters
    term = arithmetic(b.at(new_array(b), i, k), "*", b.at(new_array(b), k, j))
    target = b.at(new_array(b), i, j if b.chance(0.85) else ZERO)
    b.random.shuffle(over_tiles)
    if b.chance(0.6):
        b.random.shuffle(over_points)
        step = b.assign(target, arithmetic(arithmetic(target, "+", target), "+", term))
        step = b.update(target, "+", term) if b.chance(0.6) else step
        return inside(over_tiles + over_points, [step])
    total = b.local(target.type, is_kept=False)
    start = target if b.chance(0.7) else Value("0", target.type)
    steps = inside(over_points[2:], [b.update(total, "+", term)])
    end_of_point = b.assign(target, total) if b.chance(0.7) else b.update(target, "+", total)
    return inside(over_tiles + over_points[:2], [b.assign(total, start), *steps, end_of_point])


def generate_streaming_nest(seed: int, settings: Settings) -> Nest:
    b = Builder(seed, settings)
    if b.chance(0.5):
        b.main_type = b.random.choice([values.BYTE, values.SHORT, values.INT])
    b.nest.body += b.random.choices([sweep, mirror, chain, tiles], [6, 1, 2, 2])[0](b)
    b.nest.overlaps = [choose_overlaps(b) for _ in range(CALLS)]
    return b.nest
