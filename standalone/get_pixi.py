"""Install pixi from conda-forge into the given folder. Runs on the system's Python, with nothing but pip."""

import asyncio
import importlib.util
import subprocess
import sys
import tempfile
import venv


def find_pip(scratch: str) -> str:
    """Return a Python that has pip."""
    if importlib.util.find_spec("pip"):
        return sys.executable
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("./run needs Python's pip; install your distribution's python3-pip package.")
    venv.create(f"{scratch}/venv", with_pip=True)
    return f"{scratch}/venv/bin/python"


async def install_pixi(prefix: str) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], ["pixi 0.69.*"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pip = [find_pip(scratch), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        arguments = ["--only-binary=:all:", "--target", f"{scratch}/lib", "py-rattler<0.31"]
        result = subprocess.run(pip + arguments, capture_output=True, text=True, check=False)
        if result.returncode:
            sys.exit(f"{result.stderr}pip could not get py-rattler; check the network and run the same command again.")
        sys.path.insert(0, f"{scratch}/lib")
        asyncio.run(install_pixi(sys.argv[1]))


if __name__ == "__main__":
    main()
