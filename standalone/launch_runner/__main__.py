"""./run launch PACKAGE FILE [name:=value ...], or ./run launch PATH [name:=value ...]"""

import sys
from pathlib import Path

from launch_runner import LaunchError, description, supervisor
from launch_runner.substitutions import package_folder


def find_file(words: list[str]) -> Path:
    if len(words) == 1 and Path(words[0]).is_file():
        return Path(words[0]).absolute()
    if len(words) != 2:
        raise LaunchError("usage: ./run launch PACKAGE FILE [name:=value ...] [--show-args]")
    package, name = words
    files = {file.name: file for file in sorted(package_folder("share", package).glob("launch/*.launch.*"))}
    if name not in files:
        choices = ", ".join(choice for choice in files if choice.endswith(".py")) or "none"
        raise LaunchError(f"{package} has no launch file '{name}'; it has {choices}")
    return files[name]


def main(words: list[str]) -> int:
    given = dict(word.split(":=", 1) for word in words if ":=" in word)
    file = find_file([word for word in words if ":=" not in word and word != "--show-args"])
    if "--show-args" not in words:
        return supervisor.run(description.read(file, given).processes)
    for name, fields in description.read(file, given).arguments.items():
        print(f"{name}:={fields.get('default', '')}\n    {fields.get('description', '')}")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except LaunchError as error:
        sys.exit(f"[launch] {error}")
    except KeyboardInterrupt:
        sys.exit(130)
