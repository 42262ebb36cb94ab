"""A small rule in many versions, sound and broken, for the tests of reloading."""

import os
from pathlib import Path

from harness import compile_plugin

SCENE = """\
[world]
size = 8 8 8
[plugins]
path = plugins
[block.wall]
[shape.dot]
block = wall
sphere = 4 4 4 0
[rule.mark]
"""

HEADERS = "".join(f"#include <{name}.h>\n" for name in "assert signal stdio stdlib sys/mman unistd".split())


def marker(path, state, extra="", before="", flags=(), block="wall"):
    """A rule that gives walls a state: its parameter's default, which tells the versions apart."""
    return compile_plugin(path, f"""{HEADERS}{before}
        static const hex_parameter params[] = {{{{.name = "state", .value = {state}}}}};
        static void mark(hex_site *site) {{
            hex_cell cell = hex_get(site, HEX_HERE);
            if (cell.state != hex_param(site, 0)) cell.state = hex_param(site, 0), hex_set(site, HEX_HERE, cell);
            {extra}
        }}
        HEX_PLUGIN(.block = "{block}", .execute = mark, .params = HEX_LIST(params));""", *flags)


def state(daemon):
    return daemon.call("cell", at=[4, 4, 4])["state"]


def relink(target, link):
    os.symlink(target, "link.new")
    os.replace("link.new", link)


def rename_over(path, data):
    Path("next.tmp").write_bytes(data)
    os.replace("next.tmp", path)


DEEP = "static int deep(volatile int n) { volatile char pad[200]; pad[0] = n; return deep(n + 1) + pad[0]; }"

# What a rule does after it has asked for its write, what comes before the rule, and what the report must say.
FAULTS = {
    "null": ("*(volatile int *)(uintptr_t)(cell.state & 8) = 1;", "", "SIGSEGV, near a null pointer"),
    "wild_call": ("((void (*volatile)(void))0x123456789)();", "", "SIGSEGV"),
    "bus": ("*edge = 1;", "static volatile char *edge; __attribute__((constructor)) static void map(void) {"
            "FILE *f = tmpfile(); edge = mmap(0, 4096, PROT_WRITE, MAP_SHARED, fileno(f), 0); fclose(f); }"
            "__attribute__((destructor)) static void unmap(void) { munmap((void *)edge, 4096); }", "SIGBUS"),
    "division": ("volatile int zero = 0, ten = 10; ten = ten / zero;", "", "SIGFPE"),
    "trap": ("__builtin_trap();", "", "SIGILL"),
    "abort": ("abort();", "", "SIGABRT"),
    "overflow": ("deep(0);", DEEP, "a stack overflow"),
    "exit": ("exit(4);", "", "called exit(4)"),
    "thread_exit": ("pthread_exit(0);", "#include <pthread.h>", "called exit(0)"),
    "reach": ("hex_get(site, 3 * HEX_DOWN);", "", "went past its reach"),
    "bad_log": ('hex_log(site, "%s", (char *)(uintptr_t)cell.state);', "", "SIGSEGV"),
    "loop": ("for (;;);", "", "hung in execute"),
    "sleep": ("for (;;) pause();", "", "hung in execute"),
}


def unloadable_files():
    """The bytes of files that must be refused, each with its cause."""

    def with_constructor(body):
        before = f"__attribute__((constructor)) static void start(void) {{ {body} }}"
        return marker("bad.so", 99, before=before).read_bytes()

    whole = marker("bad.so", 99).read_bytes()
    newer = "const hex_plugin hexworld_plugin = {HEX_ABI + 1, sizeof(hex_plugin)};"
    return {
        "empty": (b"", "is empty"),
        "half_written": (whole[:len(whole) // 2], "is cut short"),
        "all_but_written": (whole[:-1], "is cut short"),
        "not_elf": (b"#include <hexworld/plugin.h>\n", "is not a shared library"),
        "no_descriptor": (compile_plugin("bad.so", "int answer = 42;").read_bytes(), "is not a hexworld plugin"),
        "missing_symbol": (marker("bad.so", 99, "gone();", "void gone(void);").read_bytes(), "undefined symbol: gone"),
        "newer_abi": (compile_plugin("bad.so", newer).read_bytes(), "built for a newer hexworld"),
        "crashing_constructor": (with_constructor("assert(getpid() < 0);"), "Assertion `getpid() < 0' failed"),
        "exiting_constructor": (with_constructor("exit(0);"), "ended the process as it was loaded"),
        "hanging_constructor": (with_constructor("for (;;);"), "hung for"),
    }
