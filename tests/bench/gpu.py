#!/usr/bin/env python3
"""Builds the renderer for this machine's card, checks its images against the CPU's, and times it.

  gpu.py [--lucida PROGRAM] [--spp N] [SCENE...]

Without scenes it takes a few of the examples. It needs neither Qt nor OpenImageIO.
"""
import argparse
import array
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
EXAMPLES = [ROOT / f"scenes/{name}.xml" for name in ("cornell-box", "materials", "whitted", "fog", "motion-blur")]
SIDE, BLOCK, LIMIT = 96, 16, 0.03


def build():
    folder = ROOT / "build-gpu"
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "-DLUCIDA_EDITOR=OFF", "-DLUCIDA_TESTS=OFF"], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)
    return folder / "bin/lucida"


def render(lucida, scene, image, *more):
    """What --stats reports."""
    command = [lucida, "render", scene, "-o", image, "--progress", "json", "--stats", *more]
    run = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if run.returncode:
        sys.exit(run.stderr)
    return json.loads(run.stdout.splitlines()[-1])


def block_sums(image):
    values = array.array("f", image.read_bytes()[-12 * SIDE * SIDE:])
    sums = [0.0] * (SIDE // BLOCK) ** 2
    for index, value in enumerate(values):
        y, x = divmod(index // 3, SIDE)
        sums[y // BLOCK * (SIDE // BLOCK) + x // BLOCK] += value
    return sums


def difference(lucida, scene, image):
    sums = []
    for device in ("cpu", "cuda"):
        render(lucida, scene, image, "--size", f"{SIDE}x{SIDE}", "--spp", 256, "--device", device)
        sums.append(block_sums(image))
    return sum(abs(a - b) for a, b in zip(*sums)) / sum(sums[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", type=Path, default=EXAMPLES)
    parser.add_argument("--lucida", help="a program that is built already")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    lucida = options.lucida or build()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder) / "image.pfm"
        for scene in options.scenes:
            differs = difference(lucida, scene, image)
            failed |= not differs < LIMIT
            runs = [render(lucida, scene, image, "--spp", options.spp, "--device", "cuda") for _ in range(options.rounds)]
            median = sorted(runs, key=lambda run: run["render_seconds"])[len(runs) // 2]
            print(f"{scene}: {'matches' if differs < LIMIT else 'DIFFERS FROM'} the CPU ({differs:.2%}); "
                  f"{median['render_seconds']:.2f} s, {median['million_rays_a_second']:.0f} million rays a second", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
