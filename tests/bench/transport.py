#!/usr/bin/python3
"""Times volpath and bdpt beside Mitsuba 3's vectorised CPU variant, whole process against whole process.

  transport.py volumes SCENE...                  the same samples in both, with volpath
  transport.py bidirectional SCENE REFERENCE     the error that bdpt reaches, and Mitsuba's path in more time

A scene must be one that Mitsuba reads. For `bidirectional` it takes $spp, $resx and $resy, and REFERENCE is a bdpt
render with another seed and 64 times --spp. Needs python3-numpy and python3-openimageio, and `mitsuba` on the PATH or
in $MITSUBA.
"""
import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

MITSUBA = [os.environ.get("MITSUBA", "mitsuba"), "-m", "llvm_ad_rgb"]


def read(path):
    file = oiio.ImageInput.open(str(path))
    channels = [file.spec().channelindex(name) for name in "RGB"]
    return file.read_image(oiio.FLOAT)[..., channels].astype(np.float64)


def render(command):
    """The seconds that it takes, and its image."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "image.exr"
        start = time.perf_counter()
        subprocess.run([str(word) for word in [*command, "-o", output]], check=True, capture_output=True)
        return time.perf_counter() - start, read(output)


def volumes(options):
    for scene in options.files:
        # The first run fills Mitsuba's cache of kernels.
        theirs = min(render([*MITSUBA, scene])[0] for _ in range(2))
        ours = render([options.lucida, "render", scene])[0]
        print(f"{scene.stem}: Lucida {ours:.2f} s, Mitsuba {theirs:.2f} s, {theirs / ours:.1f}x")


def bidirectional(options):
    scene, reference = options.files[0], read(options.files[1])
    size = [f"-Dresx={reference.shape[1]}", f"-Dresy={reference.shape[0]}"]

    def report(name, command, samples):
        seconds, image = render([*command, *size, f"-Dspp={samples}"])
        errors = np.sort(((image - reference) ** 2 / (reference**2 + 0.01)).ravel())
        trimmed = errors[: len(errors) * 999 // 1000].mean()
        print(f"{name}, {samples} samples: {seconds:.2f} s, relative MSE {errors.mean():.4f}"
              f" ({trimmed:.4f} without the worst 0.1%)")

    report("bdpt", [options.lucida, "render", scene, "--integrator", "bdpt"], options.spp)
    report("Mitsuba's path", [*MITSUBA, scene], options.peer_spp)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("mode", choices=["volumes", "bidirectional"])
parser.add_argument("files", nargs="+", type=Path)
parser.add_argument("--lucida", default="build/bin/lucida")
parser.add_argument("--spp", type=int, default=16)
parser.add_argument("--peer-spp", type=int, default=2048)
arguments = parser.parse_args()
(volumes if arguments.mode == "volumes" else bidirectional)(arguments)
