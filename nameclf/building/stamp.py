"""What the shipped model was made from, so that a test can tell when it is out of date."""

import ast
import hashlib
from pathlib import Path

from nameclf.building.lists import FOLDERS, package_names
from nameclf.data.builtin.places import origins
from nameclf.home import ASSETS, BUILT_IN

COUNTS = ASSETS / "counts.tsv.gz"
STAMP = BUILT_IN / "sources.json"
_HERE = Path(__file__).parent


def sources() -> dict[str, str]:
    """A digest of each. The recipe's comments and layout are free to change."""
    lists = [
        *ASSETS.glob("surnames/*.txt"),
        *ASSETS.glob("given/*.txt"),
        ASSETS / "placeholders.txt",
    ]
    recipe = [ast.unparse(ast.parse(path.read_bytes())) for path in sorted(_HERE.glob("*.py"))]
    contents = {
        "lists": "".join(path.name + path.read_text("utf-8") for path in sorted(lists)).encode(),
        "packages": repr(
            [package_names(name, role) for name in origins() for role in FOLDERS]
        ).encode(),
        "origins": (ASSETS / "origins.csv").read_text("utf-8").encode(),
        "counts": COUNTS.read_bytes(),
        "wheels": (_HERE / "wheels.txt").read_text("utf-8").encode(),
        "recipe": "".join(recipe).encode(),
        "model": next(BUILT_IN.glob("runs/*/model.nameclf")).read_bytes(),
    }
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
