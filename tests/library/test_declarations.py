"""Has the C compiler compare the ctypes declarations with the headers."""

import ctypes
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from models import INDICES, POSITIONS, ROOT

from fluence import Material, Mesh, _native, arrays

SCALARS = {
    ctypes.c_bool: "bool",
    ctypes.c_char: "char",
    ctypes.c_char_p: "const char *",
    ctypes.c_double: "double",
    ctypes.c_float: "float",
    ctypes.c_uint8: "uint8_t",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_uint64: "uint64_t",
}
GCC_POINTER_CLASS = 5


def has_type(expression, kind):
    """A constant expression in C."""
    if issubclass(kind, ctypes.Array):
        return f"sizeof({expression}) == {ctypes.sizeof(kind)} && " + has_type(f"({expression})[0]", kind._type_)
    if kind in SCALARS or kind in _native.STRUCTS:
        return f"_Generic({expression}, {SCALARS.get(kind, kind.__name__)}: 1, default: 0)"
    if issubclass(kind, ctypes._Pointer):
        return has_type(f"*({expression})", kind._type_)
    return f"__builtin_classify_type({expression}) == {GCC_POINTER_CLASS}"


def compile_c(source, *flags):
    command = ["gcc", "-fsyntax-only", f"-I{ROOT / 'include'}", "-x", "c", *flags, "-"]
    return subprocess.run(command, input="#include <fluence/fluence.h>\n" + source, capture_output=True, text=True)


class Declarations(unittest.TestCase):
    def assert_hold(self, claims):
        compiled = compile_c("".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims))
        self.assertEqual(compiled.returncode, 0, "\n".join(re.findall("error: .*", compiled.stderr)))

    def test_structs(self):
        claims = []
        for struct in _native.STRUCTS:
            claims.append(f"sizeof({struct.__name__}) == {ctypes.sizeof(struct)}")
            for name, kind in struct._fields_:
                claims.append(f"offsetof({struct.__name__}, {name}) == {getattr(struct, name).offset}")
                claims.append(has_type(f"(({struct.__name__} *)0)->{name}", kind))
        self.assert_hold(claims)

    def test_constants(self):
        enums = {**_native.ENUMS, "layer": _native.LAYER_BITS}
        names = {f"{prefix}_{name}".strip("_"): value for prefix in enums for name, value in enums[prefix].items()}
        names["max_image_side"] = _native.MAX_IMAGE_SIDE
        names["layers_all"] = sum(_native.LAYER_BITS.values())
        self.assert_hold(f"FLUENCE_{name.upper().replace('-', '_')} == {value}" for name, value in names.items())

    def test_functions(self):
        with tempfile.TemporaryDirectory() as folder:
            compile_c("", "-aux-info", f"{folder}/declared")
            declared = re.findall(r"extern (.*?)fluence_(\w+) \((.*)\);", Path(folder, "declared").read_text())
        signatures = {name: [result, *parameters.split(", ")] for result, name, parameters in declared}
        claims = []
        for name, kinds in _native.FUNCTIONS.items():
            spelt = signatures[name][:1] if signatures[name][1:] == ["void"] else signatures[name]
            self.assertEqual(len(spelt), len(kinds), name)
            for c_type, kind in zip(spelt, kinds, strict=True):
                if kind is None:
                    self.assertEqual(c_type.strip(), "void", name)
                else:
                    claims.append(has_type(f"*(__typeof__({c_type}) *)0", kind))
        self.assert_hold(claims)

    def test_default_material(self):
        packed = arrays.Packed([Mesh(POSITIONS, INDICES, material=Material())])
        expected = _native.library.fluence_default_material()
        for name, _ in _native.Material._fields_:
            np.testing.assert_array_equal(getattr(packed.struct.materials[0], name), getattr(expected, name), name)
