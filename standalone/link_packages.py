"""Make an ament prefix for Python packages that run from source: PREFIX PACKAGE_FOLDER...

Data files become links, and console scripts go to lib/PACKAGE/ and to bin/. Each file is replaced in one step,
so that running processes never find the prefix half made.
"""

import contextlib
import runpy
import sys
from collections.abc import Iterator
from importlib.metadata import EntryPoint
from pathlib import Path
from unittest import mock

SCRIPT = """#!/usr/bin/env python
import signal
import sys

on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_DFL)  # an interrupted import would print a traceback
from {entry.module} import {entry.attr}

if __name__ == "__main__":  # multiprocessing imports this file again
    try:
        signal.signal(signal.SIGINT, on_ctrl_c)
        sys.exit({entry.attr}())
    except KeyboardInterrupt:
        sys.exit(130)
"""


def installed_files(package: Path) -> Iterator[tuple[Path, Path | str]]:
    """Yield each path within the prefix, with the file to link to or the script's text."""
    with contextlib.chdir(package), mock.patch("setuptools.setup") as setup:
        runpy.run_path("setup.py", run_name="__main__")
    declared = setup.call_args.kwargs
    for folder, files in declared.get("data_files", []):
        for file in files:
            yield Path(folder, Path(file).name), (package / file).resolve()
    for line in declared.get("entry_points", {}).get("console_scripts", []):
        name, target = (word.strip() for word in line.split("="))
        script = SCRIPT.format(entry=EntryPoint(name, target, "console_scripts"))
        yield Path("lib", package.name, name), script
        yield Path("bin", name), script


def main() -> None:
    prefix, *packages = map(Path, sys.argv[1:])
    wanted = {prefix / path: content for package in packages for path, content in installed_files(package)}
    draft = prefix / "draft"
    for path, content in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        if isinstance(content, Path):
            draft.symlink_to(content)
        else:
            draft.write_text(content)
            draft.chmod(0o755)
        draft.replace(path)
    for path in list(prefix.rglob("*")):
        if path not in wanted and (path.is_symlink() or path.is_file()):
            path.unlink()


if __name__ == "__main__":
    main()
