"""Files of any size for refusals.py and growth.py, and a run of the program with its cost."""

import json
import struct
import subprocess
import sys
import zlib
from array import array
from typing import NamedTuple

BYTE, INTEGER, FLOAT = 5121, 5125, 5126
IDLE_NODE = b',{"name":"part","matrix":[0.5,0,0,0,0,0.5,0,0,0,0,0.5,0,12.345678,-0.12345678,1.2345678,1]}'
RENDER = ["--device", "cpu", "--threads", "1", "--res", "8x8", "--spp", "1", "-o", "out.png"]

# A child's peak memory starts at its parent's, so a small process stands between.
METER = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


class Run(NamedTuple):
    status: int
    seconds: float  # Of the CPU.
    megabytes: float
    messages: str


def run(program, arguments):
    done = subprocess.run([sys.executable, "-Sc", METER, program, *arguments], capture_output=True, text=True)
    status, seconds, kibibytes = done.stdout.split()
    return Run(int(status), float(seconds), int(kibibytes) * 1024 / 1e6, done.stderr)


def write(name, data):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(data if isinstance(data, bytes) else json.dumps(data, separators=(",", ":")).encode())
    return name


def render(name, *flags, sky="1,1,1"):
    return ["render", name, *RENDER, "--env", sky, *flags]


class Model:
    """Starts as one triangle, in accessor 0 and mesh 0, and one node that draws it."""

    idle_nodes = 0  # Added after its own, to make the JSON large.

    def __init__(self):
        self.blob = bytearray()
        self.root = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}
        self.primitive = {"attributes": {"POSITION": self.floats("VEC3", [0, 0, 0, 1, 0, 0, 0, 1, 0])}}
        self.mesh = {"primitives": [self.primitive]}
        self.add("meshes", self.mesh)

    def add(self, name, item):
        self.root.setdefault(name, []).append(item)
        return len(self.root[name]) - 1

    def view(self, data):
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.blob), "byteLength": len(data)})
        self.blob += data + bytes(-len(data) % 4)
        return view

    def accessor(self, kind, count, component=FLOAT, **more):
        return self.add("accessors", {"type": kind, "count": count, "componentType": component, **more})

    def floats(self, kind, values):
        data = array("f", values)
        return self.accessor(
            kind, len(data) // (1 if kind == "SCALAR" else int(kind[-1])), bufferView=self.view(data.tobytes())
        )

    def indices(self, values):
        data = array("I", values)
        return self.accessor("SCALAR", len(data), INTEGER, bufferView=self.view(data.tobytes()))

    def paint(self, materials):
        """One triangle for each."""
        self.primitive["attributes"]["TEXCOORD_0"] = self.accessor("VEC2", 3)
        self.mesh["primitives"] = [{**self.primitive, "material": self.add("materials", m)} for m in materials]

    def texture(self, view):
        return {"index": self.add("textures", {"source": self.add("images", {"bufferView": view})})}

    def paint_images(self, views):
        self.paint([{"pbrMetallicRoughness": {"baseColorTexture": self.texture(view)}} for view in views])

    def render(self, *flags, **options):
        self.root["buffers"] = [{"byteLength": len(self.blob)}]
        nodes = self.root.pop("nodes")
        text = json.dumps({**self.root, "nodes": nodes}, separators=(",", ":")).encode()
        self.root["nodes"] = nodes
        text = text.removesuffix(b"]}") + IDLE_NODE * self.idle_nodes + b"]}"
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.blob), b"BIN") + self.blob
        )
        return render(
            write("model.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks), *flags, **options
        )


def painted(image, *flags):
    model = Model()
    model.paint_images([model.view(image)])
    return model.render(*flags)


def png(width, height, rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def placed(kind, position=(0, 0, 0), **more):
    return {"TYPE": kind, "TRANS": position, "ROTAT": [0, 0, 0], "SCALE": [1, 1, 1], **more}


def scene(objects, materials=None):
    camera = {"RES": [8, 8], "FOVY": 90, "ITERATIONS": 1, "DEPTH": 4, "FILE": "a"}
    camera |= {"EYE": [0, 0, -5], "LOOKAT": [0, 0, 0], "UP": [0, 1, 0]}
    return render(write("scene.json", {"Camera": camera, "Materials": materials or {}, "Objects": objects}))


def lens(surface_count):
    """A singlet behind a stop and many flat faces of air."""
    flat = {"radius": 0, "thickness": 0.1, "aperture": 20}
    glass = [{**flat, "radius": 50, "thickness": 4, "ior": 1.5}, {**flat, "radius": -50, "thickness": 0}]
    surfaces = [{**flat, "stop": True}, *[flat] * (surface_count - 3), *glass]
    return Model().render("--lens", write("lens.json", {"surfaces": surfaces}))
