"""What is in scope at a point of a random rule, and the expansion of the grammar there."""

import copy
import functools
import itertools
import random
import re

from .grammar import FEATURES, GRAMMAR, LEAVES, RANGES, SEQUENCED, WORDS, Production

HOLE = re.compile(r"\$(below_\d+|[a-z_]+)(\d?)")
INERT = {*WORDS, *RANGES, "type", "constant", "reach"}  # these never draw


@functools.lru_cache(maxsize=4096)
def declared_symbols(template):
    """Those of a template's symbols that only a scope can give."""
    return [name for name, _ in HOLE.findall(template) if name not in GRAMMAR and name not in RANGES]


class Scope:
    """A copy is an inner scope: it shares the rule's generator, features and names."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.features = {name for name, chance in FEATURES.items() if self.chance(chance)}
        self.reach = self.random.choice([1, 1, 1, 1, 2, 2, 3, 4])
        if self.reach > 1:
            self.features.add("far")
        self.numbers = itertools.count()
        self.symbols = {}
        self.exits = []  # the jumps that may be made from here
        self.repeats = 1  # the most times that one call may get here
        self.may_write = True
        span = range(-self.reach, self.reach + 1)
        self.add("reach", self.reach)
        self.add("fixed_radius", *range(1, self.reach + 1))
        within = [at for at in itertools.product(span, span, span) if abs(at[0] + at[1]) <= self.reach]
        self.add("fixed_offset", *(f"HEX_OFFSET{at}" for at in self.random.sample(within, 8)))

    def chance(self, chance):
        return self.random.random() < chance

    def pick(self, choices):
        """One of (weight, choice, the feature that it needs or None)."""
        allowed = [each for each in choices if each[2] is None or each[2] in self.features]
        return self.random.choices([each[1] for each in allowed], [each[0] for each in allowed])[0]

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def inner(self, repeats=1, exits=()):
        scope = copy.copy(self)
        scope.repeats *= repeats
        scope.exits = [*self.exits, *exits]
        return scope

    def add(self, symbol, *templates, needs=()):
        added = [Production(1, frozenset(needs), str(template)) for template in templates]
        self.symbols = self.symbols | {symbol: self.symbols.get(symbol, []) + added}

    def fill(self, template, depth=2, may_draw=True):
        """Expands a template's symbols."""
        holes = [hole for hole in HOLE.finditer(template) if not hole[2] and hole[1] not in INERT]
        if not template.startswith(SEQUENCED) and "unsequenced" not in self.features:
            holes = self.random.sample(holes, min(len(holes), 1))
        drawing = {hole.start() for hole in holes if may_draw}
        repeated = {}

        def replace(hole):
            if not hole[2]:
                return self.expand(hole[1], depth, hole.start() in drawing)
            if hole[0] not in repeated:
                repeated[hole[0]] = self.expand(hole[1], depth, False)
            return repeated[hole[0]]

        return HOLE.sub(replace, template)

    def expand(self, symbol, depth, may_draw):
        if symbol in RANGES:
            return str(self.random.choice(RANGES[symbol]))
        if symbol in LEAVES and depth <= 0:
            symbol = LEAVES[symbol]
        # An array's index may hold an element of an array, and so on, but not for ever.
        choices = [each for each in self.productions(symbol, may_draw) if depth > -3 or "[" not in each.template]
        choices = choices or self.productions(symbol, may_draw)
        template = self.random.choices(choices, [each.weight for each in choices])[0].template
        return self.fill(template, depth - (symbol in LEAVES or "[" in template), may_draw)

    def productions(self, symbol, may_draw):
        features = self.features if may_draw else self.features - {"draws"}
        allowed = [each for each in GRAMMAR.get(symbol) or self.symbols.get(symbol, []) if each.needs <= features]
        return [each for each in allowed
                if all(self.productions(name, may_draw) for name in declared_symbols(each.template))]
