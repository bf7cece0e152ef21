#!/usr/bin/python3
"""Times each feature, whole process, beside Mitsuba 3 where it has the feature.

  features.py                      every case
  features.py bsdf/ many/lamps     the cases whose names contain these
  features.py --size 1024          larger images; --seed gives other scenes
  features.py --spp 16 --ways      also through docs/examples/embed, and through the editor's viewport
  features.py file/                loading, importing, writing images, denoising and merging
  features.py --error lamps        how much sooner Lucida reaches the same error

Scenes are generated from the seed. Mitsuba is `mitsuba` on the PATH or $MITSUBA; without it, only Lucida is timed.
The editor is timed if the target editor_bench is built. --ways and the cases plugin/ build programs against the SDK, as an outsider would.
"""
import argparse
import array
import math
import os
import random
import shutil
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

MATERIALS = ["diffuse", "conductor", "roughconductor", "dielectric", "roughdielectric", "thindielectric", "plastic",
             "roughplastic", "principled", "principledthin", "pplastic"]
OWN_MATERIALS = ["classic", "toon"]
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


def write_hills(file, cells):
    """An OBJ file of 2 cells^2 triangles."""
    side = cells + 1
    with open(file, "w") as out:
        for i in range(side * side):
            x, z = 8 * (i // side) / cells - 4, 8 * (i % side) / cells - 4
            out.write(f"v {x:.5f} {0.5 + math.sin(5 * x) * math.sin(4 * z) / 4:.5f} {z:.5f}\n")
        for a in (1 + i + i // cells for i in range(cells * cells)):
            out.write(f"f {a} {a + 1} {a + side}\nf {a + 1} {a + side + 1} {a + side}\n")
    return f'<shape type="obj"><string name="filename" value="{file.name}"/></shape>'


def write_noise(folder, dice):
    """A picture and a volume."""
    values = struct.pack("<262144f", *(dice.random() ** 4 for _ in range(1 << 18)))
    (folder / "noise.pfm").write_bytes(b"PF\n1024 512\n-1\n" + values * 6)
    (folder / "noise.vol").write_bytes(b"VOL\x03" + struct.pack("<5i6f", 1, 64, 64, 64, 1, 0, 0, 0, 1, 1, 1) + values)


def cases(seed, folder):
    """The name, integrator and objects of each case, and whether Mitsuba can render it."""
    make, sky = Scatterer(seed), LIGHTS["constant"]
    write_noise(folder, make.dice)
    for kind in MATERIALS + OWN_MATERIALS:
        yield f"bsdf/{kind}", "path", sky + make.shapes(30, inside=lambda: f'<bsdf type="{kind}"/>'), kind in MATERIALS
    for kind, count in WRAPPERS.items():
        nested = '<bsdf type="diffuse"/>' * count + ('<float name="weight" value="0.4"/>' if count == 2 else "")
        yield f"bsdf/{kind}", "path", sky + make.shapes(30, inside=lambda: f'<bsdf type="{kind}">{nested}</bsdf>'), True
    picture = '<string name="filename" value="noise.pfm"/>'
    painted = f'<bsdf type="diffuse"><texture type="bitmap" name="reflectance">{picture}</texture></bsdf>'
    yield "texture/bitmap", "path", sky + make.shapes(30, inside=lambda: painted), True
    bumpy = f'<bsdf type="bumpmap"><texture type="bitmap">{picture}</texture><bsdf type="diffuse"/></bsdf>'
    yield "bsdf/bumpmap", "path", sky + make.shapes(30, inside=lambda: bumpy), True
    yield "plugin/material", "path", sky + make.shapes(30, inside=lambda: '<bsdf type="outsider"/>'), False
    yield "plugin/primitive", "path", sky + make.shapes(300, "outsider"), False
    yield "plugin/integrator", "outsider", LIGHTS["area"] + make.shapes(30), False
    yield "shape/obj", "path", sky + write_hills(folder / "hills.obj", 300), True
    keys = lambda x: f'<transform time="0"><translate x="{x}"/></transform><transform time="1"><translate x="{x}" y="2"/></transform>'
    yield "shape/moving", "path", sky + "".join(f'<shape type="cube"><animation name="to_world">{keys(x)}</animation></shape>' for x in (-3, 0, 3)), False
    yield "emitter/envmap", "path", f'<emitter type="envmap">{picture}</emitter>' + make.shapes(30), True
    for kind in SHAPES + OWN_SHAPES:
        yield f"shape/{kind}", "path", sky + make.shapes(300, kind), kind in SHAPES
    for kind, light in LIGHTS.items():
        yield f"emitter/{kind}", "path", light + make.shapes(30), True
    for kind in ["direct", "volpath", "whitted", "bdpt", "sppm"]:
        yield f"integrator/{kind}", kind, LIGHTS["area"] + make.shapes(30), kind in ("direct", "volpath")
    fog = '<bsdf type="null"/><medium type="homogeneous" name="interior"><float name="sigma_t" value="2"/></medium>'
    yield "medium/homogeneous", "volpath", LIGHTS["area"] + make.shapes(1, inside=lambda: fog), True
    smoke = ('<bsdf type="null"/><medium type="heterogeneous" name="interior"><float name="scale" value="4"/>'
             '<volume type="gridvolume" name="sigma_t"><string name="filename" value="noise.vol"/><transform name="to_world">'
             '<scale value="14"/><translate value="-7"/></transform></volume></medium>')
    yield "medium/heterogeneous", "volpath", LIGHTS["area"] + make.shapes(1, inside=lambda: smoke), True
    paint = lambda: f'<bsdf type="diffuse"><rgb name="reflectance" value="{make.colour()}"/></bsdf>'
    yield "many/materials", "path", sky + make.shapes(10000, inside=paint), True
    lamp = lambda: f'<emitter type="area"><rgb name="radiance" value="{make.colour(30)}"/></emitter>'
    for count in (10, 10000):
        yield f"many/lamps-{count}", "path", make.shapes(count, inside=lamp, size=0.5 / math.sqrt(count), heights=(0.1, 0.5)), True
    group = '<shape type="shapegroup" id="g"><shape type="cube"/></shape>'
    yield "many/instances", "path", sky + group + make.shapes(10000, "instance", lambda: '<ref id="g"/>'), True


def scene(integrator, objects, options):
    shutter = int("<animation" in objects)
    return f"""<scene version="3.0.0"><integrator type="{integrator}"/>
<sensor type="perspective"><float name="fov" value="50"/><float name="shutter_close" value="{shutter}"/>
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


def build_against_sdk(source, folder, options):
    prefix = f"-DCMAKE_PREFIX_PATH={options.lucida.parent.parent}"
    for command in (["-S", source, "-B", folder, prefix, "-DCMAKE_BUILD_TYPE=Release"], ["--build", folder]):
        subprocess.run(["cmake", *command], check=True, stdout=subprocess.DEVNULL)


def scaffold(kind, folder, options):
    """Builds the plugin that `lucida plugin new` writes, where every way in finds it."""
    (folder / kind).mkdir()
    subprocess.run([options.lucida, "plugin", "new", kind, "outsider"], cwd=folder / kind, check=True, stdout=subprocess.DEVNULL)
    build_against_sdk(folder / kind / "outsider", folder / kind / "build", options)
    os.environ["LUCIDA_PLUGIN_PATH"] = str(folder / kind / "build")


def row(name, ours, theirs, options):
    """Times the commands; `theirs` are Mitsuba's arguments, if it has the feature."""
    mine = seconds([options.lucida, *ours], options)
    if not (options.mitsuba and theirs):
        return f"{name:24} Lucida {mine:6.2f} s{'':28}"
    peer = seconds([options.mitsuba, "-m", options.variant, *theirs], options)
    return f"{name:24} Lucida {mine:6.2f} s   Mitsuba {peer:6.2f} s   {peer / mine:5.1f}x"


def race_to_error(name, file, options):
    """Time by relative squared error, without the worst 0.1% of values. Two seeds stand in for a reference."""
    text, image = file.read_text(), file.with_name("image.pfm")

    def render(command, sampler):
        times, images = [], []
        for seed in (1, 2):
            file.write_text(text.replace('"independent">', f'"{sampler}"><integer name="seed" value="{seed}"/>')
                            .replace("</film>", '<string name="file_format" value="pfm"/></film>'))
            image.unlink(missing_ok=True)
            times.append(seconds([*command, file, "-o", image], options))
            if times[-1] == math.inf:
                raise SystemExit(f"{name}: {command[0]} ran out of --patience")
            images.append(array.array("f", image.read_bytes()[-12 * options.size ** 2:]))
        return min(times), images

    def error(images):
        errors = sorted((a - b) ** 2 / 2 / (((c + d) / 2) ** 2 + 0.01) for a, b, c, d in zip(*images, *our_images))
        return sum(errors[:len(errors) * 999 // 1000]) / (len(errors) * 999 // 1000)

    ours, our_images = render([options.lucida, "render"], "sobol")
    theirs, their_images = render([options.mitsuba, "-m", options.variant], "multijitter")
    return (f"{name:24} Lucida {ours:6.2f} s, error {error(our_images):.5f}   Mitsuba {theirs:6.2f} s, {error(their_images):.5f}"
            f"   {theirs * error(their_images) / (ours * error(our_images)):5.1f}x")


def time_features(folder, wanted, options):
    file, image = folder / "scene.xml", folder / "image.exr"
    if options.ways:
        build_against_sdk(Path(__file__).resolve().parents[2] / "docs/examples/embed", folder / "embed", options)
    for name, integrator, objects, shared in cases(options.seed, folder):
        if not wanted(name):
            continue
        if name.startswith("plugin/"):
            scaffold(name.removeprefix("plugin/"), folder, options)
        file.write_text(scene(integrator, objects, options))
        if options.error and options.mitsuba and shared:
            print(race_to_error(name, file, options), flush=True)
            continue
        line = row(name, ["render", file, "-o", image], shared and [file, "-o", image], options)
        if options.ways:
            line += f"   embedded {seconds([folder / 'embed/embed', file, image], options):5.2f} s"
        editor = [options.lucida.parent.parent / "tests/bin/editor_bench", file, str(options.size), str(options.spp)]
        if options.ways and editor[0].exists():
            shown, saved = map(float, subprocess.run(editor, check=True, capture_output=True).stdout.split())
            line += f"   editor {shown:5.2f} s, saves in {saved * 1000:3.0f} ms"
        print(line.rstrip(), flush=True)


def time_files(folder, wanted, options):
    """With one sample a pixel, so that files take most of the time."""
    def written(name, objects, side):
        (folder / name).write_text(scene("direct", LIGHTS["constant"] + objects, argparse.Namespace(size=side, spp=1)))
        return folder / name

    def timed(name, ours, theirs=None):
        if wanted(f"file/{name}"):
            print(row(f"file/{name}", ours, theirs, options).rstrip(), flush=True)

    image = folder / "image.exr"
    for cells in (options.size // 4, options.size * 2):
        small = written("mesh.xml", write_hills(folder / "large.obj", cells), 16)
        timed(f"load-{2 * cells * cells}", ["render", small, "-o", image], [small, "-o", image])
        timed(f"import-{2 * cells * cells}", ["import", folder / "large.obj", "-o", folder / "imported.xml"])
    large = written("large.xml", Scatterer(options.seed).shapes(30), 8 * options.size)
    for kind in ("exr", "pfm", "png", "jpg", "tga"):
        output = ["-o", image.with_suffix(f".{kind}")]
        timed(f"write-{kind}", ["render", large, *output], kind == "exr" and [large, *output])
    if (options.lucida.parent.parent / "lib/lucida/denoiser_oidn.so").exists():
        timed("denoise", ["render", large, "--size", f"{2 * options.size}x{2 * options.size}", "--denoise", "-o", image])
    parts = [folder / f"part{i}.exr" for i in range(1, 5)]
    for i, part in enumerate(parts if wanted("file/merge") else [], 1):
        subprocess.run([options.lucida, "render", large, "--shard", f"{i}/4", "-o", part], check=True, capture_output=True)
    timed("merge", ["merge", *parts, "-o", image])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--lucida", type=lambda path: Path(path).resolve(), default="build/bin/lucida")
    parser.add_argument("--ways", action="store_true", help="the embedding example always takes 16 samples")
    parser.add_argument("--error", action="store_true")
    parser.add_argument("--variant", default="llvm_ad_rgb", help="Mitsuba's")
    parser.add_argument("--size", type=int, default=256)
    parser.add_argument("--spp", type=int, default=64)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--patience", type=float, default=60, help="seconds after which a run counts as endless")
    options = parser.parse_args()
    options.mitsuba = shutil.which(os.environ.get("MITSUBA", "mitsuba"))
    with tempfile.TemporaryDirectory() as folder:
        for timer in (time_features, time_files):
            timer(Path(folder), lambda name: any(part in name for part in options.names), options)


main()
