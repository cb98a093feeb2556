"""Score the labels that `refsift list` gives to `rg -nw` listings against clang's.

There is one listing for each of the commonest symbols in the TSV that truth.py wrote.
Hits inside a macro's arguments are not judged, since a listing lacks the macro.
"""

import argparse
import csv
import subprocess
from collections import Counter
from pathlib import Path

from score import hits_of, keyed, share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("refsift", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("root", type=Path, help="the source tree")
    parser.add_argument("--symbols", type=int, default=40)
    args = parser.parse_args()
    with args.truth.open() as tsv:
        truth = keyed(csv.DictReader(tsv, delimiter="\t"))
    paths = sorted({row["path"] for row in truth.values()})
    symbols = Counter(row["symbol"] for row in truth.values())
    verdicts: Counter[str] = Counter()
    for symbol, _ in symbols.most_common(args.symbols):
        listing = subprocess.check_output(["rg", "-Hnw", symbol, *paths], cwd=args.root)
        command = [args.refsift, "list", "-", "--symbol", symbol, "--format", "jsonl"]
        jsonl = subprocess.check_output(command, input=listing).decode()
        hits = keyed(hits_of(jsonl.rstrip("\n").split("\n")))
        for key, row in truth.items():
            if row["symbol"] == symbol and row["in_macro"] == "0":
                said = hits.get(key, {}).get("access")
                verdict = "unknown" if said == "unknown" else "wrong"
                verdicts["right" if said == row["access"] else verdict] += 1
    for verdict in ("right", "wrong", "unknown"):
        print(f"{verdict:<8}{share(verdicts[verdict], verdicts.total())}")


if __name__ == "__main__":
    main()
