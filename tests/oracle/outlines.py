"""Compare refsift's outlines with those of Universal Ctags, on a sample of a folder.

definitions  The share of ctags' definitions that refsift declares on that line or the next.
scopes       Inside the bodies of ctags' functions, the share of rows with the same scope.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from score import share

# Imports, `impl` blocks and embedded fields define no name. In JavaScript, ctags also
# takes the keys of object literals for fields and classes.
IGNORED = {"implementation", "packageName", "anonMember", "unknown", "property"}
IGNORED_IN = {"JavaScript": {"field", "class"}, "Python": {"namespace"}}
FUNCTIONS = {"function", "method", "func"}
LARGEST_FILE = 300_000


def json_lines(command: list[str], folder: str) -> list[dict[str, Any]]:
    output = subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL)
    return [json.loads(line) for line in output.split(b"\n") if line]


def compare(refsift: Path, language: str, folder: str) -> None:
    ctags = ["ctags", "-R", f"--language-force={language}", "--output-format=json"]
    ignored = IGNORED | IGNORED_IN.get(language, set())
    tags = [
        tag
        for tag in json_lines([*ctags, "--fields=+neK", "--sort=no"], folder)
        if tag["_type"] == "tag"
        and tag["kind"] not in ignored
        and tag["name"].isidentifier()
        and not tag["name"].lower().startswith(("__anon", "anon"))
    ]
    search = [str(refsift), "search", "refs:*", ".", "--format", "jsonl"]
    rows = json_lines(search, folder)
    declared = {
        (row["path"], row["line"] + shift, hit["symbol"])
        for row in rows
        for hit in row["hits"]
        for shift in (-1, 0, 1)
        if hit["tag"] or hit["access"] == "declare"
    }
    found = sum((tag["path"], tag["line"], tag["name"]) in declared for tag in tags)
    print(f"definitions {share(found, len(tags))}")

    functions = FUNCTIONS | ({"member"} if language == "Python" else set())
    scopes: dict[tuple[str, int], str | None] = {}
    for tag in sorted(tags, key=lambda tag: int(tag["line"])):
        if tag["kind"] in functions and "end" in tag:
            for line in range(tag["line"], tag["end"] + 1):
                is_inner = tag["line"] < line < tag["end"]
                scopes[tag["path"], line] = tag["name"] if is_inner else None
    pairs = [(scopes.get((row["path"], row["line"])), row["scope"]) for row in rows]
    same = [theirs == ours for theirs, ours in pairs if theirs]
    print(f"scopes      {share(sum(same), len(same))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("refsift", type=Path)
    parser.add_argument("language", help="as ctags names it, such as C++")
    parser.add_argument("folder", type=Path)
    parser.add_argument("extensions", nargs="+")
    parser.add_argument("--files", type=int, default=300)
    args = parser.parse_args()
    files = sorted(
        path
        for extension in args.extensions
        for path in args.folder.rglob(f"*.{extension}")
        if path.is_file() and path.stat().st_size < LARGEST_FILE
    )
    sample = random.Random(0).sample(files, min(args.files, len(files)))
    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(sample):
            shutil.copy(path, Path(folder, f"{number}-{path.name}"))
        compare(args.refsift.resolve(), args.language, folder)


if __name__ == "__main__":
    main()
