"""Builds a scene from sets of cells, turns it on the hex grid, and reads the result in the scene's own coordinates.

A cell is (q, y, r): q counts steps toward side 0, and r steps toward side 1. All that is not painted is wall.
"""

from collections import defaultdict, namedtuple
from pathlib import Path
from statistics import fmean

from harness import write

CHUNK = (32, 16, 16)
SIDES = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
AMBIENT = 20
ENGINE_SETTINGS = ("threads=2", "threads=5", "sleep=false", "simd=scalar", "simd=avx2", "row_kernels=false")

Cell = namedtuple("Cell", "block impurity ratio stress heat state")


def box(q0, y0, r0, q1, y1, r1):
    return {(q, y, r) for q in range(q0, q1 + 1) for y in range(y0, y1 + 1) for r in range(r0, r1 + 1)}


def distance(q, r):
    return max(abs(q), abs(r), abs(q + r))


def prism(radius, bottom, top):
    """Around the column q = r = 0."""
    return {(q, y, r) for q, y, r in box(-radius, bottom, -radius, radius, top, radius) if distance(q, r) <= radius}


def tops(cells):
    """The greatest height in each column."""
    return {(q, r): y for q, y, r in sorted(cells)}


def mean_height(cells):
    return fmean(y for _, y, _ in cells)


def middle(weights):
    """The weighted mean of cells on the ground plan, in cells along side 0 and across it."""
    along = fmean([q + r / 2 for q, _, r in weights], weights.values())
    return along, fmean([r * 3**0.5 / 2 for _, _, r in weights], weights.values())


def runs(numbers):
    """The first and last of each run of consecutive numbers."""
    numbers = set(numbers)
    return zip(sorted(n for n in numbers if n - 1 not in numbers), sorted(n for n in numbers if n + 1 not in numbers))


class Outcome:
    def __init__(self, report, cells):
        self.tick, self.hash, self.at_rest = report["tick"], report["hash"], report["at_rest"]
        self.counts, self.counters = report["counts"], defaultdict(int, report["counters"])
        self.cells = cells  # but for walls and pure air

    def count(self, *blocks):
        return sum(self.counts.get(block, 0) for block in blocks)

    def where(self, block):
        return {at for at, cell in self.cells.items() if cell.block == block}

    def ratios(self, impurity):
        return {at: cell.ratio for at, cell in self.cells.items() if cell.impurity == impurity}

    def total(self, impurity):
        return sum(self.ratios(impurity).values())

    def heats(self, block):
        return {at: cell.heat for at, cell in self.cells.items() if cell.block == block}


class Scene:
    """Lies `turn` sixths of a turn round, with its middle on a corner where eight chunks meet."""

    def __init__(self, build, turn):
        self.build, self.turn = build, turn
        self.sections = "[block.wall]\nconductivity = 0\n"
        self.paints = {}
        self.shapes = None
        self.has_roof = True

    def open_to_the_sky(self):
        self.has_roof = False

    def load(self, *rules):
        self.configure("".join(f"[rule.{rule}]\n" for rule in rules))

    def configure(self, text):
        self.sections += text + "\n"

    def paint(self, block, cells, **keys):
        text = "".join(f"{key} = {value}\n" for key, value in {"block": block, **keys}.items())
        self.paints.update(dict.fromkeys(cells, text))
        self.shapes = None

    def painted(self, block):
        return {at for at, text in self.paints.items() if text.startswith(f"block = {block}\n")}

    def _turned(self, q, r):
        for _ in range(self.turn):
            q, r = -r, q + r
        return q, r

    def _lay_out(self):
        """Finds the place of each column of the scene and of the wall around it."""
        painted = {(q, r) for q, _, r in self.paints}
        turned = {(q + i, r + k): self._turned(q + i, r + k) for q, r in painted for i, k in [(0, 0), *SIDES]}
        heights = {y for _, y, _ in self.paints}
        self.heights = range(min(heights) - 1, max(heights) + 1 + self.has_roof)

        def shift(numbers, chunk):
            low, high = min(numbers), max(numbers)
            centre = (low + high + 1) // 2
            return -((low - centre) // chunk) * chunk - centre

        self.lift = shift(self.heights, CHUNK[1])
        dz = shift([r for _, r in turned.values()], CHUNK[2])
        dx = shift([q + (r + dz) // 2 for q, r in turned.values()], CHUNK[0])
        self.places = {column: (q + (r + dz) // 2 + dx, r + dz) for column, (q, r) in turned.items()}
        self.size = (max(x for x, _ in self.places.values()) + 1, self.heights[-1] + self.lift + 1,
                     max(z for _, z in self.places.values()) + 1)

    def _boxes(self):
        """Runs along y, joined along x."""
        rows = defaultdict(list)
        for (q, r), (x, z) in self.places.items():
            column = defaultdict(list)
            for y in self.heights:
                column[self.paints.get((q, y, r), "block = wall\n")].append(y + self.lift)
            column.pop("block = air\n", None)
            for text, heights in column.items():
                for bottom, top in runs(heights):
                    rows[text, bottom, top, z].append(x)
        for (text, bottom, top, z), xs in sorted(rows.items()):
            for first, last in runs(xs):
                yield f"{text}box = {first} {bottom} {z} {last} {top} {z}\n"

    def write(self):
        if self.shapes is None:
            self._lay_out()
            self.shapes = "".join(f"[shape.s{index}]\n{keys}" for index, keys in enumerate(self._boxes()))
        world = "[world]\nsize = {} {} {}\nseed = {}\n[engine]\nthreads = 1\n".format(*self.size, self.turn)
        return write("scene.ini", world + self.sections + self.shapes)

    def place(self, at):
        """The x, y and z of a cell in the scene as it was last written."""
        x, z = self.places[at[0], at[2]]
        return [x, at[1] + self.lift, z]

    def _read_cells(self):
        columns = {place: column for column, place in self.places.items()}
        cells = {}
        for line in Path("cells.csv").read_text().splitlines()[1:]:
            if ",wall,," not in line:
                x, y, z, block, impurity, *numbers = line.split(",")
                q, r = columns[int(x), int(z)]
                cells[q, int(y) - self.lift, r] = Cell(block, impurity, *map(int, numbers))
        return cells

    def run(self, ticks, *settings, until_rest=False, cells=True):
        """A setting is "SECTION.KEY=VALUE"."""
        options = [word for setting in settings for word in ("--set", setting)]
        options += ["--until-rest"] * until_rest + ["--cells", "cells.csv"] * cells
        report = self.build.run(self.write(), ticks, *options)
        return Outcome(report, self._read_cells() if cells else None)

    def settle(self, within, *settings, keeping=()):
        """Runs to rest, and requires as many cells as were painted of each block in `keeping`."""
        end = self.run(within, *settings, until_rest=True)
        assert end.at_rest, f"still moving after {within} ticks"
        for block in keeping:
            assert end.count(block) == len(self.painted(block)), f"{block} was lost or made"
        return end
