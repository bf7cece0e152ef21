#!/usr/bin/python3
"""Times each feature through the command line, whole process, beside Mitsuba 3 where it has the feature.

  features.py                      every case
  features.py bsdf/ many/lamps     the cases whose names contain these
  features.py --size 1024          larger images; --seed gives other scenes

Scenes are generated from the seed. Mitsuba is `mitsuba` on the PATH or $MITSUBA; without it, only Lucida is timed.
"""
import argparse
import math
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

MATERIALS = ["diffuse", "conductor", "roughconductor", "dielectric", "roughdielectric", "thindielectric", "plastic",
             "roughplastic", "principled", "principledthin"]
WRAPPERS = {"twosided": 1, "mask": 1, "blendbsdf": 2}
SHAPES = ["sphere", "cube", "cylinder", "disk", "rectangle"]
OWN_SHAPES = ["cone", "torus"]
AIMED = '<transform name="to_world"><lookat origin="3 9 4" target="0 0 0" up="0 1 0"/></transform>'
LIGHTS = {
    "constant": '<emitter type="constant"/>',
    "point": f'<emitter type="point">{AIMED}<rgb name="intensity" value="200"/></emitter>',
    "spot": f'<emitter type="spot">{AIMED}<rgb name="intensity" value="200"/></emitter>',
    "directional": f'<emitter type="directional">{AIMED}</emitter>',
    "sunsky": '<emitter type="sunsky"/>',
    "area": f'<shape type="rectangle">{AIMED}<emitter type="area"><rgb name="radiance" value="60"/></emitter></shape>',
}
FLOOR = '<shape type="rectangle"><transform name="to_world"><scale value="12"/><rotate x="1" angle="-90"/></transform></shape>'


class Scatterer:
    def __init__(self, seed):
        self.dice = random.Random(seed)

    def colour(self, scale=1.0):
        return " ".join(f"{self.dice.uniform(0.1, 0.9) * scale:.3f}" for _ in range(3))

    def shapes(self, count, kind="sphere", inside=lambda: "", size=None, heights=(0.3, 1.5)):
        def one():
            x, y, z = self.dice.uniform(-4, 4), self.dice.uniform(*heights), self.dice.uniform(-4, 4)
            return (f'<shape type="{kind}"><transform name="to_world"><scale value="{size or 2.5 / math.sqrt(count):.4f}"/>'
                    f'<rotate x="1" y="1" angle="{self.dice.uniform(0, 90):.1f}"/><translate value="{x:.3f} {y:.3f} {z:.3f}"/>'
                    f"</transform>{inside()}</shape>\n")

        return "".join(one() for _ in range(count))


def cases(seed):
    """The name, integrator and objects of each case, and whether Mitsuba can render it."""
    make, sky = Scatterer(seed), LIGHTS["constant"]
    for kind in MATERIALS:
        yield f"bsdf/{kind}", "path", sky + make.shapes(30, inside=lambda: f'<bsdf type="{kind}"/>'), True
    for kind, count in WRAPPERS.items():
        nested = '<bsdf type="diffuse"/>' * count + ('<float name="weight" value="0.4"/>' if count == 2 else "")
        yield f"bsdf/{kind}", "path", sky + make.shapes(30, inside=lambda: f'<bsdf type="{kind}">{nested}</bsdf>'), True
    for kind in SHAPES + OWN_SHAPES:
        yield f"shape/{kind}", "path", sky + make.shapes(300, kind), kind in SHAPES
    for kind, light in LIGHTS.items():
        yield f"emitter/{kind}", "path", light + make.shapes(30), True
    for kind in ["direct", "volpath", "whitted", "bdpt", "sppm"]:
        yield f"integrator/{kind}", kind, LIGHTS["area"] + make.shapes(30), kind in ("direct", "volpath")
    fog = '<bsdf type="null"/><medium type="homogeneous" name="interior"><float name="sigma_t" value="2"/></medium>'
    yield "medium/homogeneous", "volpath", LIGHTS["area"] + make.shapes(1, inside=lambda: fog), True
    paint = lambda: f'<bsdf type="diffuse"><rgb name="reflectance" value="{make.colour()}"/></bsdf>'
    yield "many/materials", "path", sky + make.shapes(10000, inside=paint), True
    lamp = lambda: f'<emitter type="area"><rgb name="radiance" value="{make.colour(30)}"/></emitter>'
    for count in (10, 10000):
        yield f"many/lamps-{count}", "path", make.shapes(count, inside=lamp, size=0.5 / math.sqrt(count), heights=(0.1, 0.5)), True
    group = '<shape type="shapegroup" id="g"><shape type="cube"/></shape>'
    yield "many/instances", "path", sky + group + make.shapes(10000, "instance", lambda: '<ref id="g"/>'), True


def scene(integrator, objects, options):
    return f"""<scene version="3.0.0"><integrator type="{integrator}"/>
<sensor type="perspective"><float name="fov" value="50"/>
<transform name="to_world"><lookat origin="0 6 9" target="0 0 0" up="0 1 0"/></transform>
<sampler type="independent"><integer name="sample_count" value="{options.spp}"/></sampler>
<film type="hdrfilm"><integer name="width" value="{options.size}"/><integer name="height" value="{options.size}"/></film>
</sensor>{FLOOR}\n{objects}</scene>"""


def seconds(command, options):
    """The quickest of several runs, the first of which also fills Mitsuba's cache of kernels."""
    times = []
    for _ in range(options.runs):
        start = time.perf_counter()
        run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True)
        try:
            errors = run.communicate(timeout=options.patience)[1]
        except subprocess.TimeoutExpired:
            # The `mitsuba` command is a script, whose child would go on and slow the cases that follow.
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
            return math.inf
        if run.returncode != 0:
            raise SystemExit(errors.decode(errors="replace"))
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--lucida", default="build/bin/lucida")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--spp", type=int, default=64)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--patience", type=float, default=60, help="seconds after which a run counts as endless")
    options = parser.parse_args()
    mitsuba = shutil.which(os.environ.get("MITSUBA", "mitsuba"))
    with tempfile.TemporaryDirectory() as folder:
        file, image = Path(folder) / "scene.xml", Path(folder) / "image.exr"
        for name, integrator, objects, shared in cases(options.seed):
            if not any(part in name for part in options.names):
                continue
            file.write_text(scene(integrator, objects, options))
            ours = seconds([options.lucida, "render", file, "-o", image], options)
            row = f"{name:24} Lucida {ours:6.2f} s"
            if mitsuba and shared:
                theirs = seconds([mitsuba, "-m", "llvm_ad_rgb", file, "-o", image], options)
                row += f"   Mitsuba {theirs:6.2f} s   {theirs / ours:5.1f}x"
            print(row, flush=True)


main()
