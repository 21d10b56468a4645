"""YAML that people write by hand."""

from pathlib import Path
from typing import Any

import yaml


def read_yaml(path: Path, loader: type[yaml.BaseLoader | yaml.SafeLoader] = yaml.SafeLoader) -> Any:
    """Raises YAMLError also for a repeated key, which YAML would let silently replace the first."""
    content = path.read_bytes()
    try:
        unseen, seen = [yaml.compose(content, loader)], set()
    except yaml.YAMLError:
        if (place := content.find("\N{NO-BREAK SPACE}".encode())) < 0:
            raise
        line = 1 + content.count(b"\n", 0, place)
        raise yaml.YAMLError(f"line {line} has a no-break space, as pasted text often does; type a plain one") from None
    while unseen:
        if (node := unseen.pop()) in seen:
            continue
        seen.add(node)
        if isinstance(node, yaml.SequenceNode):
            unseen += node.value
        elif isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if isinstance(key, yaml.ScalarNode):
                    if key.value in keys:
                        raise yaml.YAMLError(f"line {key.start_mark.line + 1}: '{key.value}' is set twice")
                    keys.add(key.value)
                unseen.append(value)
    return yaml.load(content, loader)
