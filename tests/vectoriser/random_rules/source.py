"""Puts random rules, with their tables and helper functions, together into the source of a plugin."""

from . import declarations, statements
from .grammar import PARAMETERS
from .scope import Scope
from .statements import braced

HELPER_REPEATS = 8  # it may be called in a loop


def helper_scope(scope, leave):
    """Whether it draws is settled here, since its callers must know."""
    inner = scope.inner(HELPER_REPEATS, [leave])
    inner.may_write = False
    if scope.chance(0.6):
        inner.features = scope.features - {"draws"}
    inner.add("variable", "result")
    return inner, inner.features & {"draws"}


def helper_body(inner, start):
    return [f"uint8_t result = {start};", *statements.block(inner, inner.random.randint(1, 5))]


def function(scope, name):
    inner, needs = helper_scope(scope, "return result;")
    declarations.add_integer(inner, "value")
    inner.add("offset_variable", "at")
    body = [*helper_body(inner, "value"), inner.fill("return result + $int;")]
    scope.add("call", f"{name}(site, $int, $offset)", needs=needs)
    return braced(scope.fill(f"static $type {name}(hex_site *site, $type value, hex_offset at)"), body)


def cell_function(scope, name):
    inner, needs = helper_scope(scope, "return cell;")
    declarations.add_cell(inner, "cell")
    declarations.add_record(inner, "given")
    body = [*helper_body(inner, "given.byte"), inner.fill("cell.$stored;"), "return cell;"]
    scope.add("cell_call", f"{name}(site, $cell, (record){{$int, .word = $leaf}})", needs=needs)
    return braced(f"static hex_cell {name}(hex_site *site, hex_cell cell, record given)", body)


def procedure(scope, name):
    """It changes its caller's variables through pointers, two of which may be the same, and it may write."""
    inner, needs = helper_scope(scope, "return;")
    inner.may_write = "several" in scope.features
    declarations.add_integer(inner, "(*first)")
    declarations.add_integer(inner, "(*second)")
    parameters, arguments = "uint8_t *first, uint8_t *second", "&result, $test ? &result : &other"
    if "structs" in scope.features and scope.chance(0.5):
        declarations.add_record(inner, "(*shared)")
        parameters, arguments = f"{parameters}, record *shared", f"{arguments}, &$record"
    elif scope.chance(0.5):
        declarations.add_cell(inner, "(*cell)")
        parameters, arguments = f"{parameters}, hex_cell *cell", f"{arguments}, &$cell_place"
    body = [*helper_body(inner, "*second"), "*second ^= 1;", "*first += result;"]
    return braced(f"static void {name}(hex_site *site, {parameters})", body), (f"{name}(site, {arguments});", needs)


def helpers(scope, rule):
    """Their lines, and the calls that only `execute` can make."""
    lines, calls = [], []
    for _ in range(scope.random.randint(1, 3)):
        kind, name = scope.random.choice([function, function, cell_function, procedure]), scope.name(f"{rule}_helper")
        if kind is procedure:
            written, call = procedure(scope, name)
            calls.append(call)
        else:
            written = kind(scope, name)
        lines += ["__attribute__((noinline))"] * scope.chance(0.1) + written
    return lines, calls


def ending(scope):
    """Most calls write, and most rules have calls that do not, so that cells can sleep."""
    lines = statements.write(scope)
    if "several" in scope.features:
        lines += statements.write(scope)
    if "counters" in scope.features:
        lines.append(scope.fill("hex_count(site, hex_param(site, $counter), result);"))
    guards = ["result & 3", "result % 3 == 0", "result > $byte || $test"]
    if any("result" in line for line in lines):
        guards += ["$test", None, None]
    guard = scope.random.choice(guards)
    if not guard:
        return lines
    lines = braced(scope.fill(f"if ({guard})", 1), lines)
    if scope.chance(0.3):
        lines += braced(scope.fill("else if ($test)", 1), statements.write(scope))
    return lines


def rule(seed):
    """Its lines, and its entry in the plugin's list."""
    scope, name = Scope(seed), f"rule_{seed}"
    lines, calls = [f"/* {' '.join(sorted(scope.features))} */"], []
    if "tables" in scope.features:
        for _ in range(scope.random.randint(1, 2)):
            lines += declarations.table(scope, scope.name(f"{name}_table"))
    if "helpers" in scope.features:
        written, calls = helpers(scope, name)
        lines += written
    body = [scope.fill("uint8_t result = $int;", 1)]  # it gathers what the rule works out, and is never overwritten
    scope.add("variable", "result")
    if calls:
        body.append(scope.fill("uint8_t other = $int;", 1))
        declarations.add_integer(scope, "other")
    for template, needs in calls:
        scope.add("procedure_call", template, needs=needs)
    scope.exits = ["return;"]
    body += statements.block(scope, scope.random.choice([2, 5, 8, 8, 12, 12, 16, 24])) + ending(scope)
    lines += braced(f"static void {name}(hex_site *site)", body)
    return lines, f'{{.name = "{name}", .block = "air", .execute = {name}, .reach = {scope.reach}}},'


def plugin(seeds):
    rules = [rule(seed) for seed in seeds]
    params = [f'{{.name = "{name.lower()}", {members}}},' for name, members in PARAMETERS.items()]
    parts = [["#include <hexworld/plugin.h>"], [f"enum {{ {', '.join(PARAMETERS)} }};", declarations.RECORD],
             braced("static const hex_parameter params[] =", params, ";"), *(lines for lines, _ in rules),
             braced("static const hex_rule rules[] =", [entry for _, entry in rules], ";"),
             ["HEX_PLUGIN(.params = HEX_LIST(params), .rules = HEX_LIST(rules));"]]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"
