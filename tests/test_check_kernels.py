"""`hexworld check` compares a row kernel with `execute`."""

import pytest
from checking import CRASH, DRY, cells, check, failure, not_under_tsan, plugin
from harness import plain_only, write

OPEN = "hex_row_is(row, HEX_UP, HEX_AIR)"
KERNELS = {
    "verdict": (f"hex_row_become(row, {OPEN} & (hex_row_get(row, HEX_PLANE_STATE, 0) != 99), 0);",
                "kernel", "disagrees"),
    "value": (f"hex_row_put(row, HEX_PLANE_BLOCK, {OPEN}, hex_lanes_of(HEX_AIR));", "kernel", "disagrees"),
    "sleep": (f"hex_row_become(row, {OPEN}, 0); hex_row_tick(row, hex_lanes_of(-1));", "kernel", "may sleep"),
    "reach": (f"hex_row_become(row, {OPEN} & ~hex_row_is(row, 2 * HEX_UP, 9), 0);", "reach", "row kernel"),
    "crash": (CRASH, "crash", "in its row kernel ("),
    "move": (f"hex_row_become(row, {OPEN}, 0); hex_row_move(row, {OPEN} & HEX_TO_UP);", "kernel", "disagrees"),
    "kept": (f"hex_row_leave(row, {OPEN} & (hex_row_get(row, HEX_PLANE_STATE, 0) != 99));", "kernel", "disagrees"),
}


@not_under_tsan
@pytest.mark.parametrize("fault", KERNELS)
def test_a_fault_in_a_row_kernel_is_found(build, fault):
    kernel, kind, words = KERNELS[fault]
    assert len(cells(failure(build, plugin(DRY, kernel=kernel), kind, words))) <= 2


@plain_only
def test_the_config_of_a_disagreement_gives_two_worlds(build):
    config = write("again.ini", check(build, plugin(DRY, kernel=KERNELS["verdict"][0]))["failure"]["config"])
    assert build.run(config, 1)["hash"] != build.run(config, 1, "--set", "engine.row_kernels=false")["hash"]


@plain_only
def test_each_instruction_set_of_a_kernel_is_compared(build):
    good = f"HEX_KERNEL(good, row) {{ hex_row_become(row, {OPEN}, HEX_AIR); }}\nHEX_KERNEL(bad, row) {{}}\n"

    def mixed(bad):
        variants = ", ".join("bad_loop_" if i == bad else "good_loop_" for i in range(3))
        kernel = f"{good}static const hex_kernel mixed = {{HEX_KERNEL_VERSION, {{{variants}}}}};"
        return plugin(DRY, ".kernel = &mixed", kernel, flags=["-DHEX_LANES=16"])

    names = check(build, mixed(None), "--worlds", 9)["kernels"]
    assert names[0] == "scalar"
    for index, name in enumerate(names):
        failure(build, mixed(index), "kernel", f"({name})")


@plain_only
def test_a_kernel_may_leave_cells_to_execute_and_tell_many_blocks_apart(build):
    many = ", ".join(f'{{.name = "b{n}", .id = {10 + 12 * n}, .phase = {n % 3}}}' for n in range(20))
    path = plugin("if (hex_gives_way(site, HEX_UP)) VANISH;", ".blocks = HEX_LIST(many), ",
                  f"static const hex_block many[] = {{{many}}};", "hex_row_leave(row, hex_row_gives_way(row, HEX_UP));")
    report = check(build, path, "--worlds", 12)
    assert report["sound"] and report["writes"] > 0 and report["kernels"], report
