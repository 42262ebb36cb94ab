"""What pip calls to build the package: Meson installs the engine into it, as hexworld/native.

The engine finds its files by the way from the library, so it needs Meson's own layout, which meson-python takes apart.
"""

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[2]

# Debian's package for each name of pkg-config's.
LIBRARIES = {"inih": "libinih-dev", "libuv": "libuv1-dev", "jansson": "libjansson-dev", "libzstd": "libzstd-dev",
             "libxxhash": "libxxhash-dev", "sqlite3": "libsqlite3-dev", "libpng": "libpng-dev", "zlib": "zlib1g-dev"}

# Of all that Meson installs. A wheel holds no links, so the library is there under the one name.
SHIPPED = ["bin/hexworld", "lib/libhexworld.so.1", "lib/hexworld/**/*", "include/**/*", "share/hexworld/**/*"]

SOURCES = ["CHANGELOG.md", "README.md", "bench", "config", "core", "dev", "docs", "examples", "meson.build",
           "meson_options.txt", "plugins", "pyproject.toml", "python", "setup.cfg", "tests", "viewer"]


def version() -> str:
    return str(re.findall(r"^\s*version: '(.*)'", (ROOT / "meson.build").read_text(), re.MULTILINE)[0])


def metadata() -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = ["Metadata-Version: 2.2", f"Name: {project['name']}", f"Version: {version()}",
             f"Summary: {project['description']}", f"Requires-Python: {project['requires-python']}",
             *(f"Requires-Dist: {needed}" for needed in project["dependencies"]),
             "Description-Content-Type: text/markdown", "", (ROOT / project["readme"]).read_text("utf-8")]
    return "\n".join(lines).encode()


def files_in(path: Path) -> list[Path]:
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [each for each in found if each.is_file() and each.suffix not in (".pyc", ".so")]


def check_system() -> None:
    """Names all that is missing at once, where Meson would stop at the first."""
    if sys.platform != "linux":
        sys.exit("hexworld needs Linux")
    compiler = (os.environ.get("CC") or "cc").split()[0]
    tools = {compiler: "build-essential", "pkg-config": "pkg-config", "meson": "meson", "ninja": "ninja-build"}
    missing = [package for tool, package in tools.items() if not shutil.which(tool)]
    missing += [package for name, package in LIBRARIES.items()
                if "pkg-config" in missing or subprocess.run(["pkg-config", "--exists", name]).returncode]
    if missing:
        sys.exit(f"hexworld is compiled here, and needs these packages (Debian's names): {' '.join(missing)}")


def warn_if_slow(prefix: Path) -> None:
    if not (prefix / "lib/hexworld/hexworld-vectorise").exists() or not shutil.which("clang"):
        print("hexworld: without clang and LLVM, rules get no vector code and run slower; install clang and llvm-dev "
              "(Debian's names), and then install hexworld again", file=sys.stderr)


def meson(*arguments: str | Path) -> None:
    if subprocess.run(["meson", *arguments], cwd=ROOT).returncode:
        sys.exit(f"hexworld could not be built: meson {arguments[0]} failed, for the reason above")


def write_wheel(folder: str, files: dict[str, Path | bytes]) -> str:
    """No Python is compiled against, so one wheel serves them all."""
    tag = f"py3-none-{re.sub(r'[-.]', '_', sysconfig.get_platform())}"
    info, name = f"hexworld-{version()}.dist-info", f"hexworld-{version()}-{tag}.whl"
    about = f"Wheel-Version: 1.0\nGenerator: hexworld\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files = files | {f"{info}/METADATA": metadata(), f"{info}/WHEEL": about.encode()}
    record = ""
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        def add(path: str, data: bytes, is_program: bool = False) -> None:
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)

        for path, source in files.items():
            data = source.read_bytes() if isinstance(source, Path) else source
            add(path, data, isinstance(source, Path) and os.access(source, os.X_OK))
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            record += f"{path},sha256={digest},{len(data)}\n"
        add(f"{info}/RECORD", f"{record}{info}/RECORD,,\n".encode())
    return name


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    """An isolated build cannot use a Meson that lies in the user's environment, so it gets its own."""
    return ["meson>=0.63", "ninja"]


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    info = Path(metadata_directory, f"hexworld-{version()}.dist-info")
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_bytes(metadata())
    return info.name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    check_system()
    files: dict[str, Path | bytes] = {str(path.relative_to(ROOT / "python")): path
                                      for path in files_in(ROOT / "python/hexworld")}
    with tempfile.TemporaryDirectory() as scratch:
        build, prefix = Path(scratch, "build"), Path(scratch, "hexworld")
        meson("setup", build, "--prefix=/hexworld", "--libdir=lib", "-Dviewer=disabled", "-Dtests=disabled",
              "-Ddebug=false")
        meson("install", "-C", build, "--destdir", scratch, "--quiet")
        warn_if_slow(prefix)
        files |= {f"hexworld/native/{path.relative_to(prefix)}": path for pattern in SHIPPED
                  for path in sorted(prefix.glob(pattern)) if path.is_file() and path.suffix != ".pyc"}
        return write_wheel(wheel_directory, files)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """The package stays in the checkout, and uses its build folder, which outlasts pip's Meson."""
    if not (ROOT / "build/core/libhexworld.so.1").exists():
        sys.exit("an editable hexworld uses the checkout's build folder: run ./dev build first")
    return write_wheel(wheel_directory, {"hexworld.pth": os.fsencode(ROOT / "python") + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"hexworld-{version()}"
    with tarfile.open(Path(sdist_directory, f"{top}.tar.gz"), "w:gz") as archive:
        def add(path: str, data: bytes, is_program: bool = False) -> None:
            entry = tarfile.TarInfo(f"{top}/{path}")
            entry.size, entry.mode = len(data), 0o755 if is_program else 0o644
            entry.mtime = int(os.environ.get("SOURCE_DATE_EPOCH") or (ROOT / "meson.build").stat().st_mtime)
            archive.addfile(entry, io.BytesIO(data))

        for path in (path for name in SOURCES for path in files_in(ROOT / name)):
            add(str(path.relative_to(ROOT)), path.read_bytes(), os.access(path, os.X_OK))
        add("PKG-INFO", metadata())
    return f"{top}.tar.gz"
