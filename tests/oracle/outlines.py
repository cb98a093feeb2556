"""Compare refsift's outlines with those of Universal Ctags, on a sample of a folder.

definitions  The share of ctags' definitions that refsift declares on that line or the next.
scopes       Inside the bodies of ctags' functions, the share of rows with the same scope.
"""

import argparse
import json
import random
import re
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


def word_of(name: str) -> str:
    """The word that a search finds: `operator` for `operator +=`, and `T` for `~T`."""
    return "operator" if name.startswith("operator ") else name.removeprefix("~")


def is_mistake(tag: dict[str, Any]) -> bool:
    """Whether ctags took a macro for a function, or a type or attribute for a variable."""
    line = str(tag.get("pattern", "")).removeprefix("/^").strip()
    name = tag["name"]
    if not name.isidentifier():
        return False
    if tag["kind"] in ("variable", "member"):
        is_attribute = name.startswith("__") and re.match(rf"}} *{name}\b", line)
        is_class = re.search(rf"\bclass +[A-Z_0-9]+ +{name} *;", line)
        return bool(is_attribute or is_class)
    is_constructor = tag.get("scope", "").rpartition("::")[2] == name
    is_macro = name.upper() == name and re.match(rf"{name} *\(", line)
    return tag["kind"] != "macro" and bool(is_macro) and not is_constructor


def is_no_definition(tag: dict[str, Any]) -> bool:
    """Whether ctags took JavaScript's `a = new B` or `A.prototype.b.call()` for one."""
    line, name = str(tag.get("pattern", "")), re.escape(tag["name"])
    is_assigned = re.match(rf"/\^\s*([\w.]+\.)?{name} = new\b", line)
    return bool(is_assigned or re.search(rf"prototype\.{name}\.(call|apply)\(", line))


def own_name(scope: str | None) -> str:
    """A scope without its class or its blanks. A conversion's type is left out too."""
    name = (scope or "").rpartition(".")[2].strip()
    return re.sub(r"(?<=^operator) [\w:].*| ", "", name)


def compare(refsift: Path, language: str, folder: str, misses: int) -> None:
    ctags = ["ctags", "-R", f"--language-force={language}", "--output-format=json"]
    ignored = IGNORED | IGNORED_IN.get(language, set())
    tags = [
        tag
        for tag in json_lines([*ctags, "--fields=+neK", "--sort=no"], folder)
        if tag["_type"] == "tag"
        and tag["kind"] not in ignored
        and word_of(tag["name"]).isidentifier()
        and not tag["name"].lower().startswith(("__anon", "anon"))
    ]
    mistakes = {"C": is_mistake, "C++": is_mistake, "JavaScript": is_no_definition}
    if language in mistakes:
        count = len(tags)
        tags = [tag for tag in tags if not mistakes[language](tag)]
        print(f"left out    {count - len(tags)} of ctags' own mistakes")
    search = [str(refsift), "search", "refs:*", ".", "--format", "jsonl"]
    rows = json_lines(search, folder)
    declared = {
        (row["path"], row["line"] + shift, hit["symbol"])
        for row in rows
        for hit in row["hits"]
        for shift in (-1, 0, 1)
        if hit["tag"] or hit["access"] == "declare"
    }
    missed = [
        tag
        for tag in tags
        if (tag["path"], tag["line"], word_of(tag["name"])) not in declared
    ]
    print(f"definitions {share(len(tags) - len(missed), len(tags))}")
    for tag in random.Random(0).sample(missed, min(misses, len(missed))):
        print(" ", tag["path"], tag["line"], tag["name"], tag.get("pattern"))

    functions = FUNCTIONS | ({"member"} if language == "Python" else set())
    scopes: dict[tuple[str, int], str | None] = {}
    for tag in sorted(tags, key=lambda tag: int(tag["line"])):
        if tag["kind"] in functions and "end" in tag:
            for line in range(tag["line"], tag["end"] + 1):
                is_inner = tag["line"] < line < tag["end"]
                scopes[tag["path"], line] = tag["name"] if is_inner else None
    pairs = [(scopes.get((row["path"], row["line"])), row) for row in rows]
    inner = [(theirs, row) for theirs, row in pairs if theirs]
    other = [pair for pair in inner if own_name(pair[0]) != own_name(pair[1]["scope"])]
    print(f"scopes      {share(len(inner) - len(other), len(inner))}")
    for theirs, row in random.Random(0).sample(other, min(misses, len(other))):
        print(" ", row["path"], row["line"], theirs, "is", row["scope"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("refsift", type=Path)
    parser.add_argument("language", help="as ctags names it, such as C++")
    parser.add_argument("folder", type=Path)
    parser.add_argument("extensions", nargs="+")
    parser.add_argument("--files", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--misses", type=int, default=0, help="how many to print")
    args = parser.parse_args()
    files = sorted(
        path
        for extension in args.extensions
        for path in args.folder.rglob(f"*.{extension}")
        if path.is_file() and path.stat().st_size < LARGEST_FILE
    )
    sample = random.Random(args.seed).sample(files, min(args.files, len(files)))
    with tempfile.TemporaryDirectory() as folder:
        for number, path in enumerate(sample):
            shutil.copy(path, Path(folder, f"{number}-{path.name}"))
        compare(args.refsift.resolve(), args.language, folder, args.misses)


if __name__ == "__main__":
    main()
