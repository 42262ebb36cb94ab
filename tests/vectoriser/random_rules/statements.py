"""A random rule's control flow. Each function spends about `size` statements, and returns lines of C."""

from . import declarations

MOST_REPEATS = 130


def indented(lines):
    return [f"    {line}" for line in lines]


def braced(head, lines, tail=""):
    return [f"{head} {{".lstrip(), *indented(lines), f"}} {tail}".rstrip()]


def block(scope, size):
    """Declares its variables in `scope`."""
    lines, uses = [], []
    while size > 0:
        spent = 1
        if size > 1 and scope.chance(0.35):
            spent = scope.random.randint(2, min(size, 12))
            lines += compound(scope, spent - 1)
        elif scope.chance(0.45):
            declared, used = declarations.variable(scope)
            lines += declared
            uses += used * scope.chance(0.85)
        else:
            lines += scope.pick([(12, assignment, None), (2, jump, None), (3, write, "several")])(scope)
        size -= spent
    return lines + uses


def assignment(scope):
    return [scope.fill("$assignment")]


def write(scope):
    return [scope.fill("$write", 1)] if scope.may_write else assignment(scope)


def jump(scope):
    """The nearest way out is the likeliest. A return is seldom taken, so that most calls get to the end."""
    leave = scope.exits[-1] if scope.chance(0.5) else scope.random.choice(scope.exits)
    if not leave.startswith("return"):
        return [scope.fill(f"if ($test) {leave}")]
    last_words = write(scope) if scope.chance(0.6) else []
    return braced(scope.fill("if ($test && $test)", 1), [*last_words, leave])


def branch(scope, size):
    if size < 2 or scope.chance(0.4):
        return braced(scope.fill("if ($test)"), block(scope.inner(), size))
    first = braced(scope.fill("if ($test)"), block(scope.inner(), size // 2))
    size -= size // 2
    rest = branch(scope, size) if scope.chance(0.3) else braced("", block(scope.inner(), size))
    return [*first[:-1], f"}} else {rest[0]}", *rest[1:]]


def switch(scope, size):
    subject, values = scope.random.choice([
        ("$int & 7", range(8)), ("(int)$int % 5", range(-4, 5)), ("$cell.direction", range(9)),
        ("$cell.state", range(0, 256, 3)), ("hex_param(site, SMALL)", range(8)),
        ("($int & 3) * 1000", [0, 1000, 3000])])
    count = min(scope.random.randint(2, 6), len(values), size + 1)
    labels = [f"case {value}:" for value in scope.random.sample(values, count)]
    if scope.chance(0.7):
        labels.insert(scope.random.randint(0, count), "default:")
    lines = []
    for label in labels:
        body = block(scope.inner(exits=["break;"]), size // len(labels) + scope.chance(0.7))
        lines += braced(label, body + ["break;"] * scope.chance(0.65))
    return braced(scope.fill(f"switch ({subject})"), lines)


def loop_body(scope, size, repeats, counter=None, offsets=()):
    inner = scope.inner(repeats, ["continue;", "break;"])
    if counter:
        inner.add("variable", counter, counter)
    inner.add("offset_variable", *offsets)
    lines = block(inner, size)
    return lines + [inner.fill("result = result * 3 + $int;", 1)] * scope.chance(0.6)


def counted_loop(scope, size):
    bounds = [(str(most), most) for most in (2, 3, 6, 6, 8, 20, 70)]
    bounds += [("hex_param(site, SMALL)", 7), ("hex_param(site, STEPS)", 4), ("(int)($int & 3)", 3),
               ("(int)$int % 8", 7), ("$cell.direction", 255), ("$cell.heat / 4", 32)]
    bound, most = scope.random.choice([each for each in bounds if each[1] * scope.repeats <= MOST_REPEATS * 2])
    counter, end, bound = scope.name("i"), scope.name("end"), scope.fill(bound, 1)
    body = loop_body(scope, size, most, counter, [f"hex_side({counter})", f"hex_toward({counter})"])
    forms = [("", f"for (int {counter} = 0, {end} = {bound}; {counter} < {end}; {counter}++)", "")] * 3
    forms += [("", f"for (int8_t {counter} = {bound}; {counter} > 0; {counter} -= 2)", ""),
              (f"int {counter} = {bound};", scope.fill(f"while ({counter}-- > 0 && $test)", 1), ""),
              (f"int {counter} = {bound};", "do", f"while (--{counter} > 0);")]
    start, head, tail = scope.random.choice(forms)
    return [start] * bool(start) + braced(head, body, tail)


def bit_loop(scope, size):
    bits = scope.name("bits")
    step = scope.random.choice([f"{bits} >>= 1", f"{bits} &= {bits} - 1", f"{bits} /= 3"])
    return braced(scope.fill(f"for (uint8_t {bits} = $int; {bits}; {step})"), loop_body(scope, size, 8, bits))


def ways_loop(scope, size):
    way = scope.name("way")
    head = scope.fill(f"HEX_FOR_WAYS ({way}, $ways)")
    return braced(head, loop_body(scope, size, 8, way, [f"hex_toward({way})"] * 2))


def prism_loop(scope, size):
    at = scope.name("at")
    radius = scope.fill("$radius" if scope.chance(0.2) and size < 4 else "$loop_radius", 1)
    return braced(f"HEX_FOR_WITHIN ({at}, {radius})", loop_body(scope, size, MOST_REPEATS, None, [at] * 3))


def forward_goto(scope, size):
    label = scope.name("after")
    inner = scope.inner(exits=[f"goto {label};"])
    first = block(inner, size // 2)
    return [*braced("", [*first, inner.fill(f"if ($test) goto {label};"), *block(inner, size - size // 2)]),
            f"{label}:;"]


def backward_goto(scope, size):
    """Half of these loops can be entered in the middle, which makes them irreducible."""
    left, top, middle = scope.name("left"), scope.name("top"), scope.name("middle")
    entry = [scope.fill(f"if ($test) goto {middle};")] * scope.chance(0.5)
    return [scope.fill(f"int {left} = $int & 3;", 1), *entry, *braced(f"{top}:", block(scope.inner(4), size // 2)),
            *braced(f"{middle}:", block(scope.inner(4), size - size // 2)), f"if ({left}-- > 0) goto {top};"]


def compound(scope, size):
    kinds = [(10, branch, None), (5, switch, "switch"), (3, forward_goto, "goto")]
    if scope.repeats * 8 <= MOST_REPEATS:
        kinds += [(7, counted_loop, "loops"), (1, bit_loop, "loops"), (3, ways_loop, "ways"),
                  (2, backward_goto, "goto")]
    if scope.repeats == 1:
        kinds += [(2, prism_loop, "loops")]
    return scope.pick(kinds)(scope, size)
