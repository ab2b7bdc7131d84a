"""Every interface string in the source. Run it to list what a language's catalogue lacks:

python -m tests.strings ko
"""

import ast
import json
import sys
from pathlib import Path

from jinja2 import Environment, nodes

import initquiz
from initquiz.locations import DATA

# Which argument holds the text that is looked up.
_ARGUMENT = {"tr": 0, "translatable": 0, "tr_count": 2}


def interface_strings():
    """Each string, with the first file that has it."""
    package = Path(initquiz.__file__).parent
    found = {}
    for file in sorted(package.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _ARGUMENT:
                text = node.args[_ARGUMENT[node.func.id]]
                if isinstance(text, ast.Constant):
                    found.setdefault(text.value, file.relative_to(package.parent).as_posix())
    for file in sorted((DATA / "web" / "templates").iterdir()):
        for call in Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") in _ARGUMENT:
                text = call.args[_ARGUMENT[call.node.name]]
                if isinstance(text, nodes.Const):
                    found.setdefault(text.value, file.name)
    return found


def catalogue(language):
    return json.loads((DATA / "strings" / f"{language}.json").read_text(encoding="utf-8"))


if __name__ == "__main__":
    known = catalogue(sys.argv[1])
    for text, file in interface_strings().items():
        if text not in known:
            print(f"{file}\t{json.dumps(text, ensure_ascii=False)}")
