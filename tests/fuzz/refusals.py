#!/usr/bin/env python3
"""A file past each limit must be refused with its cause. Prints what each refusal cost."""

import argparse
import base64
import contextlib
import os
import random
import struct
import sys
import tempfile
from pathlib import Path

from models import BYTE, INTEGER, Model, lens, painted, placed, png, render, run, scene, write

MOST_IMPLICIT = 2**24
MOST_ITEMS = 2**22
CASES = []

PARSER = argparse.ArgumentParser(description=__doc__)
PARSER.add_argument("program", type=lambda path: Path(path).resolve())
PARSER.add_argument("--mebibytes", type=int, default=256, help="of the huge texts; the limit is 1024")
PARSER.add_argument(
    "--idle-nodes", type=int, default=200_000, help="added to each model; the limit is about 1.5 million"
)
PARSER.add_argument("--most-megabytes", type=float, default=200, help="that a refusal may take")
OPTIONS = PARSER.parse_args()


def refused(name, cause, is_parsed=False):
    """A cause that shows only once the JSON is parsed is tried without idle nodes."""
    return lambda make: CASES.append((name, cause, is_parsed, make))


def repeated(item, count):
    return b"[" + (item + b",") * (count - 1) + item + b"]"


def gltf_text(members):
    return render(write("model.gltf", b'{"asset":{"version":"2.0"},' + members + b"}"))


# ---- JSON ----


@refused("JSON of 2 GiB", "2147483648 bytes of JSON are past the limit")
def _():
    os.truncate(write("model.gltf", b"{"), 2**31)
    return render("model.gltf")


@refused("Nesting", "nested too deeply; the limit is 2048")
def _():
    return gltf_text(b'"extras":' + b"[" * 2048 + b"]" * 2048)


@refused("Nodes", "nodes: it is past the limit of 4194304 items")
def _():
    return gltf_text(b'"nodes":' + repeated(b'{"mesh":0,"name":"\\"],["}', MOST_ITEMS + 1))


@refused("Camera frames", "frames: it is past the limit of 4194304 items")
def _():
    frames = write("cameras.json", b'{"frames":' + repeated(b'{"file_path":"a"}', MOST_ITEMS + 1) + b"}")
    return Model().render("--camera-file", frames)


@refused("Keys and values", "keys and values are past the limit of 33554432")
def _():
    return gltf_text(b'"extras":' + repeated(repeated(b"{}", MOST_ITEMS), 8))


def huge(opening, item, closing):
    """As many of `item` as the text has room for."""
    with Path("model.gltf").open("wb") as file:
        file.write(b'{"asset":{"version":"2.0"},' + opening)
        room = OPTIONS.mebibytes * 2**20 - file.tell() - len(closing)
        chunk = item * max(2**16 // len(item), 1)
        file.writelines([chunk] * (room // len(chunk)))
        file.write(closing)
    return render("model.gltf")


TOO_DEEP = b"[" * 2048
DATA_URI = b'"buffers":[{"byteLength":1,"uri":"data:application/octet-stream;base64,'


@refused("Nesting, after a huge data URI", "nested too deeply")
def _():
    return huge(DATA_URI, b"AAAA", b'"}],"extras":' + TOO_DEEP)


@refused("Nesting, after a huge string of escapes", "nested too deeply")
def _():
    return huge(b'"extras":["', b'\\"\\\\', b'",' + TOO_DEEP)


@refused("Nesting, after huge lists of digits", "nested too deeply")
def _():
    return huge(b'"extras":[', repeated(b"1" * 40, 2**10) + b",", TOO_DEEP)


@refused("Nesting, after huge lists of uneven objects", "nested too deeply")
def _():
    """Nearly as many as are allowed, and of lengths that a branch predictor cannot learn."""
    letters = random.Random(1).choices(range(25), k=2**18)
    return huge(b'"extras":[', b"[%b]," % b",".join(b'{"%b":[]}' % (b"a" * (90 + n)) for n in letters), TOO_DEEP)


@refused("Numbers of accessors, after a huge data URI", "numbers are past the limit of 4294967296")
def _():
    accessors = repeated(b'{"type":"MAT4","count":%d}' % MOST_IMPLICIT, 17)
    return huge(DATA_URI, b"AAAA", b'"}],"accessors":%b}' % accessors)


INSTANCE_BOMB = b'{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}},' * 9
BOMB_PARTS = b'"accessors":[{"type":"VEC3","count":%d}%%b],"meshes":[{"primitives":[{}]}%%b]' % MOST_IMPLICIT


@refused("Instances, after the longest lists", "instances are past the limit")
def _():
    many = repeated(b"{}", MOST_ITEMS - 9)
    return gltf_text(
        BOMB_PARTS % (b"," + many[1:-1], b',{"primitives":[]}' * (2**20 - 1))
        + b',"buffers":%b,"bufferViews":%b,"images":[{"bufferView":0}],' % (repeated(b'{"uri":0}', MOST_ITEMS), many)
        + b'"nodes":[%b' % INSTANCE_BOMB
        + many[1:]
    )


@refused("Instances, after huge lists of uneven nodes", "instances are past the limit")
def _():
    """Nearly as many values as are allowed, written to be slow to read."""
    sizes = random.Random(1).choices(range(25), k=2**16)
    nodes = b"".join(b'{"%b":"%b","mesh":0.0,"scale":[1,2]},' % (b"a" * n, b"b" * (240 + n)) for n in sizes)
    return huge(BOMB_PARTS % (b"", b"") + b',"nodes":[' + INSTANCE_BOMB, nodes, b"{}]}")


@refused("Meshes", "1048577 meshes are past the limit")
def _():
    return gltf_text(b'"meshes":' + repeated(b"{}", 2**20 + 1))


@refused("Materials", "1048577 materials are past the limit")
def _():
    return gltf_text(b'"materials":' + repeated(b"{}", 2**20 + 1))


@refused("Materials of a scene JSON", "1048577 materials are past the limit")
def _():
    materials = b",".join(b'"%d":{"TYPE":"Diffuse"}' % i for i in range(2**20 + 1))
    return render(write("scene.json", b'{"Materials":{%b},"Objects":[]}' % materials))


@refused("Images", "32769 images are past the limit")
def _():
    return gltf_text(b'"images":' + repeated(b"{}", 2**15 + 1))


@refused("A GLB's chunk of 3 GiB of zeros", "3221225472 bytes of JSON are past the limit")
def _():
    size = 3 * 2**30
    os.truncate(write("model.glb", struct.pack("<4sIII4s", b"glTF", 2, size + 20, size, b"JSON")), size + 20)
    return render("model.glb")


@refused("Lens surfaces", "expected 2 to 64 surfaces, found 65", is_parsed=True)
def _():
    return lens(65)


@refused("A lens file", "bytes are past a lens's limit of 1048576", is_parsed=True)
def _():
    return lens(2**20)


# ---- Geometry ----


def instanced(copies):
    model = Model()
    attributes = {"TRANSLATION": model.accessor("VEC3", copies)}
    model.root["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    return model


@refused("GPU instances", "nodes: 150994944 instances are past the limit")
def _():
    model = instanced(MOST_IMPLICIT)
    model.root["nodes"] *= 9
    return model.render()


@refused("Instances of a scene JSON", "Objects: their instances, lights or materials are past the limit")
def _():
    instanced(2**16).render()
    return scene([placed("mesh", FILE="model.glb")] * (2049 + Model.idle_nodes))


@refused("Lights of a scene JSON", "Objects: their instances, lights or materials are past the limit")
def _():
    model = Model()
    model.root["nodes"] = [{"extensions": {"KHR_lights_punctual": {"light": 0}}}] * 2**16
    model.render()
    return scene([placed("mesh", FILE="model.glb")] * 2049)


@refused("Instances, of one glTF under many paths", "Objects: their instances, lights or materials are past the limit")
def _():
    instanced(2**16).render()
    paths = (f"{i:019b}".replace("0", "./").replace("1", ".//") + "model.glb" for i in range(2**19))
    return scene([{"TYPE": "mesh", "FILE": path} for path in paths])


@refused("Nodes times primitives", "meshes: 4196352 primitives are past the limit")
def _():
    model = Model()
    model.mesh["primitives"] *= 2048
    model.root["nodes"] = [{"mesh": 0, "weights": []}] * 2049
    return model.render()


@refused("Nodes times morph targets", "attributes and morph targets are past the limit")
def _():
    model = Model()
    model.primitive["targets"] = [{}] * 8192
    model.root["nodes"] = [{"mesh": 0, "weights": []}] * 8192
    return model.render()


@refused("Triangles over one accessor", "triangles are past the limit of 1073741824")
def _():
    model = Model()
    model.primitive |= {
        "mode": 5,
        "indices": model.accessor("SCALAR", 2**20, BYTE, bufferView=model.view(bytes(2**20))),
    }
    model.mesh["primitives"] *= 1025
    return model.render()


@refused("Skinned copies of a mesh", "vertices are past the limit of 1073741824")
def _():
    model = Model()
    model.primitive["attributes"]["POSITION"] = model.accessor("VEC3", 3 * 2**20)
    model.root["nodes"] = [{"mesh": 0, "skin": model.add("skins", {"joints": [0]})}] * 342
    return model.render()


@refused("Vertices times morph targets", "vertices times morph targets are past the limit")
def _():
    model = Model()
    positions = {"POSITION": model.accessor("VEC3", 3 * 2**20)}
    model.primitive |= {"attributes": positions, "targets": [positions] * 1400}
    model.mesh["weights"] = [1] * 1400
    return model.render()


@refused("An accessor with no data", "too many for an accessor with no bufferView")
def _():
    model = Model()
    model.primitive["attributes"]["POSITION"] = model.accessor("VEC3", MOST_IMPLICIT + 1)
    return model.render()


@refused("An accessor's elements", "accessors[1]: its elements are past the limit of 2147483647")
def _():
    model = Model()
    model.accessor("SCALAR", 2**31, BYTE, bufferView=model.add("bufferViews", {"buffer": 0, "byteLength": 2**31}))
    return model.render()


@refused("Many accessors with no data", "accessors: 4328521737 numbers are past the limit")
def _():
    model = Model()
    model.mesh["primitives"] = [{"attributes": {"POSITION": model.accessor("VEC3", MOST_IMPLICIT)}} for _ in range(86)]
    return model.render()


@refused("Many accessors over one view", "numbers are past the limit of 4294967296")
def _():
    model = Model()
    view = model.view(bytes(2**20))
    accessors = [model.accessor("SCALAR", 2**20, BYTE, bufferView=view) for _ in range(4097)]
    model.mesh["primitives"] = [{**model.primitive, "indices": accessor} for accessor in accessors]
    return model.render()


@refused("More sparse entries than elements", "sparse: it replaces 4 of only 3 elements", is_parsed=True)
def _():
    model = Model()
    view = {"bufferView": model.view(bytes(48))}
    model.root["accessors"][0]["sparse"] = {"count": 4, "indices": {**view, "componentType": BYTE}, "values": view}
    return model.render()


@refused("Channels times weights", "animations: 17825792 animated numbers are past the limit")
def _():
    model = Model()
    sampler = {"input": model.accessor("SCALAR", 1), "output": model.accessor("SCALAR", 2**20)}
    channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
    model.add("animations", {"samplers": [sampler], "channels": [channel] * 17})
    return model.render("--frame-time", "0")


def meshopt(count, view_count, packed_size):
    model = Model()
    view = model.root["bufferViews"][0]
    view["byteLength"] = packed_size
    view["extensions"] = {"EXT_meshopt_compression": {**view, "mode": "ATTRIBUTES", "byteStride": 256, "count": count}}
    model.root["bufferViews"] *= view_count
    return model.render()


@refused("A meshopt stream", "its 36 bytes cannot hold the 4294967296 that it declares")
def _():
    return meshopt(2**24, 1, 36)


@refused("Many meshopt views", "bufferViews: 21474836480 decompressed bytes are past the limit")
def _():
    return meshopt(2**24, 5, 2**22)


def draco(method, counts, declared=3):
    model = Model()
    view = model.view(b"DRACO\2\2\1" + bytes([method, 0, 0]) + counts + bytes(64))
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    model.primitive["indices"] = model.accessor("SCALAR", declared, INTEGER)
    return model.render()


VARINT_2_28 = b"\x80\x80\x80\x80\x01"


@refused("A sequential Draco stream", "268435456 triangles or vertices are far more than", is_parsed=True)
def _():
    return draco(0, b"\1" + VARINT_2_28)


@refused("An edgebreaker Draco stream", "268435456 triangles or vertices are far more than", is_parsed=True)
def _():
    return draco(1, b"\0\3" + VARINT_2_28)


@refused("A Draco primitive", "triangles are past the limit")
def _():
    return draco(1, b"\0\3" + VARINT_2_28, 2**32 - 1)


# ---- Images. A damaged one is a warning, unless --strict. ----


@refused("A side of a PNG", "images[0]: it is 32769x1, and the limit is 32768")
def _():
    return painted(png(32769, 1, bytes(32769 * 3 + 1)))


@refused("A PNG stream", "cannot hold the 32768x32768", is_parsed=True)
def _():
    return painted(png(32768, 32768, bytes(1000)), "--strict")


def progressive_jpeg(side, scan_count, height=None):
    def segment(marker, data):
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data

    frame = segment(0xC2, struct.pack(">BHHB", 8, height or side, side, 1) + b"\1\x11\0")
    # The comment holds what would end the image, were it not in a segment.
    scan = segment(0xDA, b"\1\1\0\0\0\0") + bytes(256) + segment(0xFE, b"\xff\xd9")
    return b"\xff\xd8" + frame + scan * scan_count + b"\xff\xd9"


@refused("A JPEG stream", "cannot hold the 32768x32768", is_parsed=True)
def _():
    return painted(progressive_jpeg(32768, 1), "--strict")


@refused("Scans of a JPEG", "its scans are past the limit of 256", is_parsed=True)
def _():
    return painted(progressive_jpeg(8192, 257), "--strict")


def largest_webp():
    stream = b"\x2f" + struct.pack("<I", 2**28 - 1) + bytes(15)
    return b"RIFF" + struct.pack("<I", 12 + len(stream)) + b"WEBPVP8L" + struct.pack("<I", len(stream)) + stream


@refused("Many WebP images over one view", "images: 8858370048 texels are past the limit")
def _():
    model = Model()
    model.paint_images([model.view(largest_webp())] * 33)
    return model.render()


@refused("Many image files", "texels are past the limit")
def _():
    write("a.png", png(1024, 512, random.Random(1).randbytes(100)))
    model = Model()
    model.root["images"] = [{"uri": "a.png"}] * 2**15
    return model.render()


@refused("Many images, in two buffers by turns", "texels are past the limit")
def _():
    write("a.bin", largest_webp())
    buffers = [{"uri": "./" * (250 + i) + "a.bin"} for i in range(2)]
    views = [{"buffer": i % 2, "byteLength": 64} for i in range(2**15)]
    lists = {"buffers": buffers, "bufferViews": views, "images": [{"bufferView": i} for i in range(2**15)]}
    return render(write("model.gltf", {"asset": {"version": "2.0"}, **lists}))


@refused("Many images in one huge data URI", "8858370048 texels are past the limit")
def _():
    view = b'"bufferViews":[{"buffer":0,"byteOffset":4,"byteLength":64}],"images":%b,' % repeated(
        b'{"bufferView":0}', 33
    )
    return huge(view + DATA_URI + base64.b64encode((bytes(4) + largest_webp()).ljust(90)), b"AAAA", b'"}]}')


@refused("An image at the end of a huge data URI with escapes", "images[0]: it is 32769x1, and the limit")
def _():
    """Each escape that writers of JSON use in base64. The line stands for 48 bytes."""
    line = b"A\\/\\u002BA" + b"A" * 60 + b"\\r\\n"
    image = png(32769, 1, bytes(32769 * 3 + 1))
    lines = OPTIONS.mebibytes * 2**20 // len(line) - 2**12
    with Path("model.gltf").open("wb") as file:
        file.write(b'{"bufferViews":[{"buffer":0,"byteOffset":%d,"byteLength":%d}],' % (48 * lines + 1, len(image)))
        file.write(b'"images":[{"bufferView":0}],' + DATA_URI)
        file.writelines(line * min(lines - done, 2**10) for done in range(0, lines, 2**10))
        file.write(base64.b64encode(b"\xff" + image).replace(b"/", b"\\/") + b'"}]}')
    return render("model.gltf")


def wide_jpeg(segment_count):
    """Its size follows that many segments of 64 KiB."""
    jpeg = progressive_jpeg(40000, 1, height=8)
    return jpeg[:2] + (b"\xff\xe2\xff\xff" + bytes(2**16 - 3)) * segment_count + jpeg[2:]


@refused("A JPEG with long metadata", "images[0]: it is 40000x8, and the limit")
def _():
    model = Model()
    model.add("images", {"bufferView": model.view(wide_jpeg(200))})
    return model.render()


@refused("A JPEG with long metadata, in a data URI", "images[0]: it is 40000x8, and the limit")
def _():
    model = Model()
    model.add("images", {"uri": "data:image/jpeg;base64," + base64.b64encode(wide_jpeg(40)).decode()})
    return model.render()


@refused("An image behind a long path", "images[0]: it is 32769x1, and the limit")
def _():
    write("a.png", png(32769, 1, bytes(32769 * 3 + 1)))
    model = Model()
    model.add("images", {"uri": "%2E/" * 1000 + "a.png"})
    return model.render()


def after_images(model, image, count):
    """Images are skimmed first, so their cost is part of any other refusal."""
    model.root["images"] = [image] * count
    model.accessor("VEC3", MOST_IMPLICIT + 1)
    return model.render()


@refused("An accessor, after images that share a long header", "too many for an accessor with no bufferView")
def _():
    model = Model()
    return after_images(model, {"bufferView": model.view(b"\xff\xd8" + b"\xff\xfe\0\2" * 2**18)}, 2**15)


@refused("An accessor, after a huge header", "too many for an accessor with no bufferView")
def _():
    os.truncate(write("a.jpg", b"\xff\xd8"), OPTIONS.mebibytes * 2**20)
    return after_images(Model(), {"uri": "a.jpg"}, 1)


@refused("An accessor, after images behind many folders", "too many for an accessor with no bufferView")
def _():
    Path("d").mkdir()
    return after_images(Model(), {"uri": "d/../" * 100 + write("a.png", png(1, 1, bytes(4)))}, 2**15)


@refused("A JPEG with more metadata than is skimmed", "images[0]: it is 40000x8, and the limit", is_parsed=True)
def _():
    return painted(wide_jpeg(300))


@refused("An image in percent-encoded base64", "images[0]: it is 32769x1, and the limit", is_parsed=True)
def _():
    model = Model()
    model.paint_images([0])
    digits = base64.b64encode(png(32769, 1, bytes(32769 * 3 + 1))).decode()
    model.root["images"] = [{"uri": "data:image/png;base64," + digits.replace("A", "%41")}]
    return model.render()


@refused("A Radiance sky", "32768x16385, which is past the limit of 536870912 texels")
def _():
    return Model().render(sky=write("sky.hdr", b"#?RADIANCE\n\n-Y 16385 +X 32768\n"))


def exr(width=1, height=1, channel_count=1, tile_side=None):
    def attribute(name, kind, data):
        return name + b"\0" + kind + b"\0" + struct.pack("<I", len(data)) + data

    channels = b"".join(b"c%d\0" % i + struct.pack("<4i", 2, 0, 1, 1) for i in range(channel_count)) + b"\0"
    header = attribute(b"channels", b"chlist", channels)
    header += attribute(b"dataWindow", b"box2i", struct.pack("<4i", 0, 0, width - 1, height - 1))
    if tile_side:
        header += attribute(b"tiles", b"tiledesc", struct.pack("<IIB", tile_side, tile_side, 0))
    return Model().render(
        sky=write("sky.exr", b"v/1\1" + struct.pack("<I", 0x202 if tile_side else 2) + header + bytes(64))
    )


@refused("The data window of an EXR", "its data window is 1x268435456, which is past the limit")
def _():
    return exr(height=2**28)


@refused("A tile of an EXR", "a tile is 30000x30000, which is past the limit")
def _():
    return exr(tile_side=30000)


@refused("Channels of an EXR", "its channels are past the limit of 256")
def _():
    return exr(width=32768, channel_count=257)


def main():
    failures = []
    print("| Past the limit | CPU seconds | Peak MB |\n|---|---|---|")
    for name, cause, is_parsed, make in CASES:
        Model.idle_nodes = 0 if is_parsed else OPTIONS.idle_nodes
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            done = run(OPTIONS.program, make())
        print(f"| {name} | {done.seconds:.2f} | {done.megabytes:.0f} |", flush=True)
        if done.status != 1 or cause not in done.messages.partition("error: ")[2]:
            failures.append(f'{name}: expected "{cause}", but got status {done.status} and: {done.messages}')
        if done.megabytes > OPTIONS.most_megabytes:
            failures.append(f"{name}: it took {done.megabytes:.0f} MB")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
