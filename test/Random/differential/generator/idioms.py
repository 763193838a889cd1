"""Statements that must be rewritten before their loop can run in strips, and near misses."""

from __future__ import annotations

from .arrays import Fill, Layout
from .builder import Builder
from .indices import CALLS, Index
from .nest import Statement, Variable, block
from .statements import Body, elementwise, kind, sometimes, store
from .values import BYTE, DOUBLE, INT, LONG, UNSIGNED, UNSIGNED_LONG, Value, arithmetic, convert


@kind(4)
def unrolled(b: Builder) -> Body:
    """Copies of one step, which are sometimes out of order or not quite alike."""
    factor, i, shift = b.random.randint(2, 5), b.counters[-1], b.random.choice([0, 0, 1, -1, 7])
    target, other = (b.new_array(b.main_type, Layout.POINTER) for _ in range(2))
    places = [i * factor + part for part in range(factor)]
    if b.chance(0.15):
        b.random.shuffle(places)
    operators = [b.random.choice("*+-")] * factor
    if b.chance(0.1):
        operators[-1] = "+"
    values = [
        arithmetic(b.at(target, at + shift), operator, b.at(other, at))
        for at, operator in zip(places, operators)
    ]
    if b.chance(0.25):
        total = b.local(b.main_type)
        return [b.update(total, "+", value) for value in values]
    if b.chance(0.75):
        return [b.assign(b.at(target, at), value) for at, value in zip(places, values)]
    held = [b.local(b.main_type, is_kept=b.chance(0.1)) for _ in places]
    loads = [b.assign(scalar, value) for scalar, value in zip(held, values)]
    return loads + [b.assign(b.at(target, at), scalar) for at, scalar in zip(places, held)]


@kind(4)
def scalar_in_memory(b: Builder) -> Body:
    """A count, a last value or an extreme that is kept behind a pointer."""
    value = b.element()
    cell = b.at(b.new_array(value.type, Layout.POINTER), Index.constant(0))
    if b.chance(0.4):
        where = b.at(b.new_array(INT, Layout.GLOBAL), Index.constant(0))
        notes = [b.assign(where, b.counter_value())] * b.chance(0.5)
        test = f"{value} {b.random.choice(['<', '>', '>='])} {cell}"
        return sometimes(b, [block(f"if ({test})", [b.assign(cell, value), *notes])])
    change = b.update(cell, b.random.choice("++-"), value)
    reads = [store(b, b.extend(cell))] if b.chance(0.2) else []
    return sometimes(b, [change if b.chance(0.7) else b.assign(cell, value), *reads], 0.8)


@kind(2)
def extreme_by_position(b: Builder) -> Body:
    array, i = b.new_array(b.some_type(), Layout.POINTER), b.counters[-1]
    best = b.local(b.index_type, initial=2)
    reach = Index(best.text, tuple((min(2, low), max(2, high)) for low, high in i.ranges))
    if not b.index_type.is_signed and i.limits[0] < 0:
        return elementwise(b)
    key = "{}" if b.chance(0.6) else "fabs((double){})"
    sides = [key.format(b.at(array, at)) for at in b.random.sample([i, reach], 2)]
    test = f" {b.random.choice(['<', '>', '<=', '>='])} ".join(sides)
    return [Statement(f"if ({test}) {best} = {i};")]


@kind(2)
def both_extremes(b: Builder) -> Body:
    value = b.element()
    low, high = (b.local(value.type, initial=b.random.choice([1, 1, 1, 1, 3])) for _ in range(2))
    notes = b.chance(0.4)

    def arm(bound: Value) -> Body:
        note = [b.assign(b.local(INT, initial=-1), b.counter_value())] * notes
        return [b.assign(bound, value), *note]

    second = f"}} else if ({value} {b.random.choice(['>', '>', '>', '>='])} {high}) {{"
    return [block(f"if ({value} < {low})", [*arm(low), Statement(second), *arm(high)])]


@kind(3)
def steady_value(b: Builder) -> Body:
    """A record that the loop reads, or one that is taken in any case until a flag is set."""
    value = b.element()
    best = b.local(value.type, initial=1)
    test = f"{value} {b.random.choice(['<', '>', '>=', '!='])} {best}"
    update = [b.assign(best, value)]
    if b.chance(0.5):
        at = b.local(INT, initial=-1)
        test = b.random.choice([f"{at} < 0 || {test}", f"{at} < 0 && {test}"])
        update.append(b.assign(at, b.counter_value()))
    body = sometimes(b, [block(f"if ({test})", update)])
    return b.random.sample([*body, store(b, b.extend(best))], 2) if b.chance(0.6) else body


@kind(1.5)
def ring_counter(b: Builder) -> Body:
    size = b.random.choice([17, 40, 150])
    at = b.local(b.random.choice([INT, UNSIGNED, LONG]), initial=b.random.randrange(size))
    steps = [
        f"if (++{at} == {size}) {at} = 0;",
        f"{at} = ({at} + {b.random.randint(1, 3)}) % {size};",
        f"{at} = {at} ? {at} - 1 : {size - 1};",
    ]
    ring = b.new_array(b.main_type, Layout.POINTER)
    cell = b.at(ring, Index(at.text, ((0, size - 1),) * CALLS))
    use = b.assign(cell, b.expression(1)) if b.chance(0.4) else store(b, b.extend(cell))
    return b.random.sample([use, Statement(b.random.choice(steps))], 2)


@kind(1)
def random_numbers(b: Builder) -> Body:
    state = b.local(b.random.choice([UNSIGNED, UNSIGNED_LONG, BYTE]), initial=5)
    steps = ["{} * 1664525u + 1013904223u", "{} * 69069u", "(11u - {}) * 3u"]
    draws = [Statement(f"{state} = {step.format(state)};") for step in b.random.sample(steps, 2)]
    return [draws[0], store(b, b.extend(state)), *draws[1 : b.random.randint(1, 2)]]


@kind(1)
def alternating(b: Builder) -> Body:
    flipping = b.local(b.random.choice([UNSIGNED, b.main_type]), initial=3)
    flips = ["-{}"] if flipping.type.is_real else ["-{}", "{} ^ 5", "7 - {}"]
    flip = Statement(f"{flipping} = {b.random.choice(flips).format(flipping)};")
    return b.random.sample([store(b, b.extend(flipping)), flip], 2)


@kind(2)
def call_without_vector_form(b: Builder) -> Body:
    if b.settings.is_exact:
        return elementwise(b)
    x, y = convert(b.element(), DOUBLE), convert(b.leaf(), DOUBLE)
    if b.chance(0.3):
        rounded = f"{b.random.choice(['lround', 'lrint'])}(to_int({x} * 8) / 4.0)"
        return [store(b, Value(rounded, LONG, (-(10**6), 10**6)))]
    if b.chance(0.5):
        return sometimes(b, [store(b, b.extend(Value(f"logb({x})", DOUBLE)))])
    name = b.new_name("z")
    b.nest.variables.append(Variable(name, f"double _Complex {name}"))
    product = f"__builtin_complex({x}, {y}) * __builtin_complex({y}, (double){b.leaf()})"
    parts = [store(b, Value(f"{part} {name}", DOUBLE)) for part in ("__real__", "__imag__")]
    return sometimes(b, [Statement(f"{name} = {product};"), *parts])


@kind(2, is_compound=True)
def guarded_search(b: Builder) -> Body:
    """An exit whose test gathers or divides, and would fault in a later iteration."""
    i = b.counters[-1]
    found = Statement(f"{b.local(INT, initial=-1)} = {i};")
    table = b.new_array(INT, Layout.POINTER, [Fill("SMALL")] * CALLS)
    if b.chance(0.5):
        return [block(f"if ({b.at(table, b.loaded_index())} == 4)", [found, Statement("break;")])]
    divisor = b.at(table, i)
    test = f"{divisor} == 0 || 1000 % {divisor} == 3"
    return [block(f"if ({test})", [found, Statement("break;")])]
