#!/usr/bin/python3
"""Measures what the farm features cost, whole process against whole process.

  farm.py checkpoints layers ranks adaptive memory SCENE [-- OPTIONS OF lucida render]

Needs Debian's python3-numpy and python3-openimageio for `adaptive`, and mpirun for `ranks`.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAYERS = ("--aov", "albedo,normal,depth")
TWO_RANKS = ("mpirun -n 2 --host localhost:2 --allow-run-as-root --mca plm isolated --mca pml ob1 --mca btl self,vader "
             "--mca oob_tcp_if_include lo").split()


class Bench:
    def __init__(self, options, render_options, folder):
        self.options, self.image, self.saved = options, folder / "image.exr", folder / "saved"
        self.command = [options.lucida, "render", options.scene, "-o", self.image, "--progress", "json", "--stats", *render_options]

    def render(self, *more, launcher=()):
        """What --stats reports, and the whole process's time."""
        self.saved.unlink(missing_ok=True)
        start = time.perf_counter()
        run = subprocess.run([str(word) for word in (*launcher, *self.command, *more)], capture_output=True, text=True)
        if run.returncode:
            sys.exit(run.stderr)
        return json.loads(run.stdout.splitlines()[-1]) | {"seconds": time.perf_counter() - start}

    def in_turns(self, one, other):
        """The best time of each, since whatever else the machine does can only add to it."""
        rounds = [(one()["seconds"], other()["seconds"]) for _ in range(self.options.rounds)]
        return [min(times) for times in zip(*rounds)]

    def cost_of(self, *more):
        plain, dearer = self.in_turns(self.render, lambda: self.render(*more))
        return f"{plain:.2f} s without, {dearer:.2f} s with: {dearer / plain - 1:+.1%}"

    def checkpoints(self):
        return self.cost_of("--checkpoint", self.saved)

    def layers(self):
        return self.cost_of(*LAYERS)

    def ranks(self):
        one, two = self.in_turns(lambda: self.render("-t", 1), lambda: self.render("-t", 1, launcher=TWO_RANKS))
        return f"one process {one:.2f} s, two ranks {two:.2f} s: {one / two:.2f}x"

    def memory(self):
        return f"{self.render('--size', '7680x4320', '--spp', 1, *LAYERS)['peak_megabytes']:.0f} MB at 7680 x 4320"

    def adaptive(self):
        """Squared error is taken to fall as one over time, to compare the two at equal error. Each round has its seed."""
        import numpy

        if not self.options.reference:
            self.render("--spp", 16384, "--seed", self.options.rounds)
        truth = read(self.options.reference or self.image)

        def figures(*more):
            run = self.render(*more)
            return run["render_seconds"], run["samples"] / (truth.size / 3), *error(read(self.image), truth)

        def both(seed):
            spread = figures("--seed", seed, "--noise", self.options.noise)
            return figures("--seed", seed, "--spp", round(spread[1] / 16) * 16), spread

        even, spread = numpy.mean([both(seed) for seed in range(self.options.rounds)], axis=0)
        seconds, samples, trimmed, whole = even / spread
        return (f"about {even[1]:.0f} spp: even {even[0]:.2f} s, error {even[2] ** 0.5:.4f}; "
                f"adaptive {spread[0]:.2f} s, error {spread[2] ** 0.5:.4f}: {seconds * trimmed:.2f}x sooner, "
                f"{samples * trimmed:.2f}x in samples; {seconds * whole:.2f}x sooner with the worst 0.1% counted")


def read(path):
    import OpenImageIO

    return OpenImageIO.ImageInput.open(str(path)).read_image("float")[..., :3].astype(float)


def error(image, truth):
    """Relative mean squared error: without the worst 0.1% of values, so that one firefly decides nothing, and with."""
    errors = ((image - truth) ** 2 / (truth**2 + 0.01)).ravel()
    errors.sort()
    return errors[: int(errors.size * 0.999)].mean(), errors.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="+", choices=["checkpoints", "layers", "ranks", "adaptive", "memory"])
    parser.add_argument("scene")
    parser.add_argument("--lucida", default="build/bin/lucida")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--noise", type=float, default=0.04)
    parser.add_argument("--reference", help="a converged image for `adaptive`, which otherwise renders one")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, sys.argv[split + 1 :], Path(folder))
        for measure in options.measures:
            print(f"{measure}: {getattr(bench, measure)()}", flush=True)


main()
