"""Small inputs, and a folder for each test."""

import json
import os
import struct
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
POSITIONS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
INDICES = np.array([[0, 1, 2], [0, 2, 3]], np.uint32)
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
SMALL = {"res": (24, 16), "spp": 4}


def square_glb(roughness=0.5):
    binary = POSITIONS.tobytes() + INDICES.tobytes() + UVS.tobytes()
    factors = {"baseColorFactor": [0.5, 0.25, 1, 1], "metallicFactor": 0, "roughnessFactor": roughness}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(binary)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(binary)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5125, "count": 6, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "materials": [{"doubleSided": True, "pbrMetallicRoughness": factors}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
        "nodes": [{"mesh": 0}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write_sky(path):
    """4x2, with one bright texel."""
    texels = bytes([128, 96, 64, 134] + [64, 96, 128, 128] * 7)
    Path(path).write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + texels)


class InFolder(unittest.TestCase):
    """Starts each test in a new folder that holds model.glb."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        Path("model.glb").write_bytes(square_glb())
