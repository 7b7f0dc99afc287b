#!/usr/bin/env python3
"""growth.py PROGRAM [PATTERN] [FLAG...]: the cost of each kind of job at a usual size and at ten times that.

A job runs from the file to one sample of 8x8 pixels on one thread. The factors leave out the cost of one triangle.
"""

import base64
import contextlib
import ctypes
import ctypes.util
import math
import random
import re
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

from models import BYTE, INTEGER, Model, lens, painted, placed, png, render, run, scene, write

REPEATS = 3
CASES = []
program = None


def grows(name, usual):
    return lambda make: CASES.append((name, usual, make))


def somewhere():
    return [round(random.uniform(0, 100), 3) for _ in range(3)]


def terrain(triangle_count):
    side = math.isqrt(triangle_count // 2) + 1
    cells = [y * side + x for y in range(side - 1) for x in range(side - 1)]
    model = Model()
    heights = ((i % side, i // side, random.random()) for i in range(side * side))
    model.primitive["attributes"]["POSITION"] = model.floats("VEC3", (c for point in heights for c in point))
    model.primitive["indices"] = model.indices(i + k for i in cells for k in (0, 1, side, 1, side + 1, side))
    return model


def scatter(model, count, **more):
    model.root["nodes"] = [{"mesh": 0, "translation": somewhere(), **more} for _ in range(count)]
    return model


def spread_primitives(model):
    """Gives each a mesh, a node and a place of its own."""
    model.root["meshes"] = [{"primitives": [primitive]} for primitive in model.mesh["primitives"]]
    model.root["nodes"] = [{"mesh": i, "translation": somewhere()} for i in range(len(model.root["meshes"]))]
    return model.render()


# ---- Geometry ----


@grows("Triangles", 200_000)
def _(count):
    return terrain(count).render()


@grows("Triangles in one place", 200_000)
def _(count):
    model = Model()
    model.primitive["indices"] = model.indices([0, 1, 2] * count)
    return model.render()


@grows("Emissive triangles", 100_000)
def _(count):
    model = terrain(count)
    model.primitive["material"] = model.add("materials", {"emissiveFactor": [1, 1, 1]})
    return model.render()


@grows("Triangles of a fan that needs tangents", 20_000)
def _(count):
    model = Model()
    rim = [(math.cos(6 * i / count), math.sin(6 * i / count)) for i in range(count + 1)]
    points = [(0, 0), *rim]
    model.primitive["mode"] = 6
    model.primitive["attributes"] = {
        "POSITION": model.floats("VEC3", (c for x, y in points for c in (x, y, 0))),
        "NORMAL": model.floats("VEC3", [0, 0, 1] * len(points)),
        "TEXCOORD_0": model.floats("VEC2", (c for point in points for c in point)),
    }
    model.primitive["material"] = model.add(
        "materials", {"normalTexture": model.texture(model.view(png(1, 1, bytes(4))))}
    )
    return model.render()


@grows("Triangles under meshopt", 200_000)
def _(count):
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
    model = terrain(count)
    view = model.root["bufferViews"][1]
    size, vertex_count = view["byteLength"], view["byteLength"] // 12
    vertices, packed = bytes(model.blob[view["byteOffset"] :][:size]), ctypes.create_string_buffer(2 * size)
    library.meshopt_encodeVertexVersion(0)
    size = library.meshopt_encodeVertexBuffer(
        packed, ctypes.c_size_t(2 * size), vertices, ctypes.c_size_t(vertex_count), ctypes.c_size_t(12)
    )
    stream = model.root["bufferViews"][model.view(packed.raw[:size])]
    view["extensions"] = {
        "EXT_meshopt_compression": {**stream, "mode": "ATTRIBUTES", "byteStride": 12, "count": vertex_count}
    }
    return model.render()


@grows("Triangles under Draco", 100_000)
def _(count):
    model = terrain(count)
    positions, indices = (model.blob[v["byteOffset"] :][: v["byteLength"]] for v in model.root["bufferViews"][1:])
    points, corners = array("f", positions), array("I", indices)
    lines = [f"v {points[i]} {points[i + 1]} {points[i + 2]}" for i in range(0, len(points), 3)]
    lines += [f"f {corners[i] + 1} {corners[i + 1] + 1} {corners[i + 2] + 1}" for i in range(0, len(corners), 3)]
    write("mesh.obj", "\n".join(lines).encode())
    subprocess.run(["draco_encoder", "-i", "mesh.obj", "-o", "mesh.drc", "-qp", "16"], check=True, capture_output=True)
    draco = {"bufferView": model.view(Path("mesh.drc").read_bytes()), "attributes": {"POSITION": 0}}
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    return model.render()


@grows("Bytes of a data URI", 20_000_000)
def _(count):
    model = Model()
    data = base64.b64encode(model.blob + bytes(count)).decode()
    model.root["buffers"] = [{"byteLength": count, "uri": f"data:application/octet-stream;base64,{data}"}]
    return render(write("model.gltf", model.root))


@grows("Nodes", 20_000)
def _(count):
    return scatter(Model(), count).render()


@grows("Depth of nodes", 20_000)
def _(count):
    model = Model()
    model.root["nodes"] = [{"mesh": 0, "translation": [0, 0, 1], "children": [i + 1]} for i in range(count)] + [{}]
    return model.render()


def instanced(count, triangle_count):
    model = terrain(triangle_count)
    moves = model.floats("VEC3", (100 * c for _ in range(count) for c in somewhere()))
    model.root["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}}
    return model


@grows("GPU instances of 200 triangles", 100_000)
def _(count):
    return instanced(count, 200).render()


@grows("Glass instances, and triangles of their one mesh", 3_000)
def _(count):
    model = instanced(count, count)
    glass = {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
    model.primitive["material"] = model.add("materials", glass)
    return model.render("--glass", "solid")


@grows("Meshes with an accessor and a material each", 10_000)
def _(count):
    model = Model()
    model.paint([{"name": str(i)} for i in range(count)])
    for primitive in model.mesh["primitives"]:
        primitive["attributes"] = {"POSITION": model.accessor("VEC3", 3, bufferView=0)}
    return spread_primitives(model)


@grows("Primitives over one accessor, also a morph target", 10_000)
def _(count):
    model = terrain(2 * count)
    shared, view = model.primitive["attributes"], model.root["accessors"][-1]["bufferView"]
    model.mesh["weights"] = [1]
    normals = model.accessor("VEC3", model.root["accessors"][1]["count"], bufferView=1)
    model.mesh["primitives"] = [
        {
            "attributes": {**shared, "NORMAL": normals},
            "targets": [{"POSITION": normals}],
            "indices": model.accessor("SCALAR", 3, INTEGER, bufferView=view, byteOffset=12 * i),
        }
        for i in range(count)
    ]
    return model.render()


@grows("Sparse morph targets of 50,000 vertices", 50)
def _(count):
    model = terrain(100_000)
    entry = {"count": 1, "indices": {"bufferView": 0, "componentType": BYTE}, "values": {"bufferView": 0}}
    vertex_count = model.root["accessors"][1]["count"]
    model.primitive["targets"] = [
        {"POSITION": model.accessor("VEC3", vertex_count, sparse=entry)} for _ in range(count)
    ]
    model.mesh["weights"] = [0.5] * count
    return model.render()


@grows("Skinned nodes, and joints of their one skin", 5_000)
def _(count):
    model = scatter(Model(), count, skin=0)
    model.primitive["attributes"] |= {"JOINTS_0": model.accessor("VEC4", 3), "WEIGHTS_0": model.accessor("VEC4", 3)}
    model.add("skins", {"joints": list(range(count))})
    return model.render()


@grows("Animated nodes", 10_000)
def _(count):
    model = scatter(Model(), count)
    sampler = {"input": model.floats("SCALAR", [0, 1]), "output": model.floats("VEC3", [1, 1, 1, 2, 2, 2])}
    channels = [{"sampler": 0, "target": {"node": i, "path": "scale"}} for i in range(count)]
    model.add("animations", {"samplers": [sampler], "channels": channels})
    return model.render("--frame-time", "0.5")


@grows("Point lights", 10_000)
def _(count):
    model = scatter(Model(), count, extensions={"KHR_lights_punctual": {"light": 0}})
    model.root["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    return model.render("--exposure", "1")


@grows("Cameras, and letters of their one name", 10_000)
def _(count):
    model = scatter(Model(), count, camera=0)
    model.add("cameras", {"name": "c" * count, "type": "perspective", "perspective": {"yfov": 1}})
    return model.render()


# ---- Images ----


def picture(name, texel_count, *flags):
    side = math.isqrt(texel_count)
    assert run(program, terrain(200).render("--res", f"{side}x{side}", "-o", name, *flags, sky="studio")).status == 0
    return name


for kind in ("PNG", "JPEG", "WebP"):
    grows(f"Texels of a {kind}", 2048**2)(
        lambda count, kind=kind: painted(Path(picture(f"a.{kind}", count)).read_bytes())
    )
for kind, extension in (("a Radiance", "hdr"), ("an EXR", "exr")):
    grows(f"Texels of {kind} sky", 2048 * 1024)(
        lambda count, end=extension: Model().render(sky=picture(f"a.{end}", count))
    )


@grows("Images of 64x64 over one view", 2_000)
def _(count):
    model = Model()
    model.paint_images([model.view(png(64, 64, bytes(64 * 193)))] * count)
    return spread_primitives(model)


# ---- Other files ----


@grows("Glass spheres and materials of a scene JSON", 10_000)
def _(count):
    materials = {str(i): {"TYPE": "Refractive", "RGB": [1, 1, 1], "IOR": 1.5} for i in range(count)}
    return scene([placed("sphere", somewhere(), MATERIAL=name) for name in materials], materials)


@grows("Meshes placed by a scene JSON", 10_000)
def _(count):
    Model().render()
    return scene([placed("mesh", somewhere(), FILE="model.glb") for _ in range(count)])


grows("Lens surfaces", 6)(lens)


@grows("Camera frames", 10_000)
def _(count):
    frames = [
        {"file_path": f"r_{i}", "transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, i]]} for i in range(count)
    ]
    cameras = write("cameras.json", {"camera_angle_x": 1, "frames": frames})
    return Model().render("--camera-file", cameras, "--camera", f"r_{count - 1}")


@grows("Pixels of a checkpoint", 1920 * 1080)
def _(count):
    picture("a.pfm", count, "--checkpoint", "a.sums")
    return ["merge", "a.sums", "-o", "a.pfm"]


def measure(make, count, flags):
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        arguments = make(count)
        runs = [run(program, arguments + (flags if arguments[0] == "render" else [])) for _ in range(REPEATS)]
    if runs[0].status:
        sys.exit(runs[0].messages)
    return min(done.seconds for done in runs), min(done.megabytes for done in runs)


def main():
    global program
    program = Path(sys.argv[1]).resolve()
    pattern, *flags = sys.argv[2:] or [""]
    least = measure(lambda _: Model().render(), 0, flags)
    print("| Job | Usual size | CPU seconds | Factor | Peak MB | Factor |\n|---|---|---|---|---|---|")
    print(f"| One triangle | | {least[0]:.2f} | | {least[1]:.0f} | |")
    for name, usual, make in CASES:
        if re.search(pattern, name):
            small, large = measure(make, usual, flags), measure(make, 10 * usual, flags)
            time, memory = (
                f"{(b - base) / (a - base):.1f}" if a > 1.2 * base else ""
                for base, a, b in zip(least, small, large, strict=True)
            )
            seconds, megabytes = f"{small[0]:.2f}, {large[0]:.2f}", f"{small[1]:.0f}, {large[1]:.0f}"
            print(f"| {name} | {usual:,} | {seconds} | {time} | {megabytes} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
