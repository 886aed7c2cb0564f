"""Prints the seconds that a peer takes for each line of standard input, once it has started."""

import sys
import time
from collections.abc import Callable


def load(name: str) -> Callable[[str], str]:
    diacritize: Callable[[str], str]
    if name == "dengjen":
        from dengjen_tashkeel_py import tashkeel

        diacritize = tashkeel
    else:
        from text2tashkeel import Diacritizer

        diacritize = Diacritizer(name).diacritize
    return diacritize


def main() -> None:
    lines = sys.stdin.buffer.read().decode().split("\n")
    diacritize = load(sys.argv[1])
    for _ in range(5):
        diacritize("هذا سطر لا يدخل في الحساب")
    for line in lines:
        start = time.perf_counter()
        diacritize(line)
        print(time.perf_counter() - start)


main()
