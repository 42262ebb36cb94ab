"""Declares a random rule's variables and tables. Each function adds to the scope, and returns lines of C."""

RECORD = "typedef struct record { uint8_t byte; int16_t half; int word; unsigned bits : 5; int8_t list[4]; } record;"


def fold(scope, value, type):
    """A statement that makes `result`, which is what the rule writes, depend on all of a value's bits."""
    if "64" in type:
        value = f"(uint64_t){value} * 0x9e3779b97f4a7c15u >> 56"
    elif type in ("int", "unsigned"):
        value = scope.random.choice([f"{value} * 0x9e3779b1u >> 24", f"{value} % 251", f"{value} ^ {value} >> 11"])
    elif "16" in type:
        value = f"{value} + ({value} >> 8)"
    return f"result {scope.random.choice('+^')}= {value};"


def add_integer(scope, template):
    scope.add("variable", template)
    scope.add("place", template)


def add_cell(scope, template):
    scope.add("cell_variable", template)
    scope.add("cell_place", template)


def add_record(scope, template):
    scope.add("record", template)
    for member in ("byte", "half", "word", "bits", "list[$int & 3]"):
        add_integer(scope, f"{template}.{member}")


def index(scope, length):
    if length & length - 1 == 0:
        return f"$int & {length - 1}"
    return scope.random.choice([f"(unsigned)$int % {length}", f"(uint8_t)$leaf1 < {length} ? (uint8_t)$leaf1 : 0"])


# The declarations of variables return, besides, the statements that use them at the end of their block.

def integer(scope):
    name, type = scope.name("v"), scope.fill("$type")
    line = scope.fill(f"{type} {name} = $int;", scope.random.choice([1, 2, 2, 3]))
    add_integer(scope, name)
    return [line], [fold(scope, name, type)]


def cell(scope):
    name = scope.name("cell")
    line = scope.fill(f"hex_cell {name} = $cell;")
    add_cell(scope, name)
    return [line], [scope.fill(f"result += {name}.$member;")]


def offset(scope):
    name = scope.name("at")
    line = scope.fill(f"hex_offset {name} = $offset;")
    scope.add("offset_variable", name)
    scope.add("offset_place", name)
    return [line], [f"result ^= hex_get(site, {name}).state;"]


def array(scope):
    name, type, length = scope.name("list"), scope.fill("$type"), scope.random.choice([2, 3, 4, 6, 6, 8, 9, 16, 40])
    if scope.chance(0.5) or length * scope.repeats > 100:
        items = ", ".join(["$int"] * scope.random.randint(1, min(length, 4)))
        lines = [scope.fill(f"{type} {name}[{length}] = {{{items}}};", 1)]
    else:
        loop = scope.inner(length)
        loop.add("variable", "i")
        loop.add("offset_variable", "hex_toward(i)", "hex_side(i)")
        lines = [f"{type} {name}[{length}];", loop.fill(f"for (int i = 0; i < {length}; i++) {name}[i] = $int;")]
    element = f"{name}[{index(scope, length)}]"
    if scope.chance(0.6):
        lines.append(scope.fill(f"{element} $arithmetic= $int;", 1))
    add_integer(scope, element)
    add_integer(scope, f"{name}[{scope.random.randrange(length)}]")
    uses = [fold(scope, scope.fill(element, 1, False), type)]
    if type == "int" and "draws" in scope.features:
        uses.append(f"result += hex_pick_weighted(site, {name}, {length});")
    return lines, uses


def packed_list(scope):
    """Some of the neighbours, at the start of an array."""
    name, count = scope.name("found"), scope.name("count")
    loop = scope.inner(8)
    loop.add("offset_variable", *["hex_toward(i)"] * 4)
    lines = [f"hex_offset {name}[8];", f"int {count} = 0;",
             loop.fill(f"for (int i = 1; i <= 8; i++) if ($test) {name}[{count}++] = hex_toward(i);", 1)]
    scope.add("variable", count)
    scope.add("offset_variable", f"({count} ? {name}[(unsigned)$leaf % {count}] : HEX_HERE)")
    scope.add("offset_variable", f"({count} ? {name}[hex_random(site, {count})] : HEX_HERE)", needs=["draws"])
    return lines, [f"if ({count}) result += hex_get(site, {name}[result % {count}]).state;"]


def cell_array(scope):
    name = scope.name("cells")
    line = scope.fill(f"hex_cell {name}[3] = {{$cell, $cell, $cell}};", 1)
    add_cell(scope, f"{name}[{index(scope, 3)}]")
    return [line], [scope.fill(f"result += {name}[result % 3].$member;")]


def record(scope):
    name = scope.name("record")
    if scope.chance(0.7):
        line = scope.fill(f"record {name} = {{$int, $int, $int, .list = {{$leaf, $leaf}}}};", 1)
        template = name
    else:
        line = scope.fill(f"record {name}[2] = {{{{$int, $int}}, {{.word = $int, .bits = $leaf}}}};", 1)
        template = f"{name}[$leaf & 1]"
    uses = [f"result += {template}.{scope.random.choice(['byte', 'half', 'word', 'bits'])};",
            f"result ^= {template}.list[result & 3];"]
    uses = [scope.fill(use, 1) for use in uses]
    add_record(scope, template)
    return [line], uses


def variable(scope):
    kinds = [(10, integer, None), (3, cell, None), (2, offset, None), (5, array, "arrays"), (1, packed_list, "arrays"),
             (1, cell_array, "arrays"), (4, record, "structs")]
    return scope.pick(kinds)(scope)


def table(scope, name):
    if scope.chance(0.2):
        scope.add("offset_variable", f"{name}[$leaf & 3]")
        return [scope.fill(f"static const hex_offset {name}[] = {{{', '.join(['$fixed_offset'] * 4)}}};")]
    type, length = scope.fill("$type"), scope.random.choice([2, 6, 9, 16, 17, 32, 64, 100, 256, 300, 1024])
    least, most = scope.random.choice([(0, 1), (0, 8), (0, 255), (-128, 127), (0, 70000), (-2 ** 62, 2 ** 62)])
    items = ", ".join(str(scope.random.randint(least, most)) for _ in range(length))
    if length % 4 == 0 and scope.chance(0.3):
        scope.add("lookup", f"{name}[$int & 3][{index(scope, length // 4)}]")
        return [f"static const {type} {name}[4][{length // 4}] = {{{items}}};"]
    scope.add("lookup", f"{name}[{index(scope, length)}]")
    return [f"static const {type} {name}[] = {{{items}}};"]
