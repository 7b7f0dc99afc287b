"""The C API, declared for ctypes under its own names. A test holds each declaration here to the headers."""

from __future__ import annotations

import ctypes
import os
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_float,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_IMAGE_SIDE = 32768


def _enum(*names: str, first: int = 0) -> dict[str, int]:
    return {name: value for value, name in enumerate(names, first)}


# By the prefix of their constants. A default that is 0 and has no name of its own is left out.
ENUMS = {
    "": _enum("note", "warning"),
    "alpha": _enum("opaque", "mask", "blend"),
    "axes": _enum("opengl", "opencv"),
    "brdf": _enum("conserving", "gltf"),
    "device": _enum("auto", "cpu", "cuda"),
    "environment": _enum("none", "studio", "color", "file", first=1),
    "glass": _enum("thin", "solid", first=1),
    "lens": _enum("pinhole", "thin", "real", first=1),
    "sides": _enum("gltf", "both", first=1),
    "tracer": _enum("auto", "optix", "wide", "embree", "brute"),
    "view": _enum("agx-punchy", "agx", "aces", "aces-hill", "neutral", "srgb", "none", first=1),
    "wrap": _enum("repeat", "clamp", "mirror"),
}

# In the order of their bits: the channels of each, and their type.
LAYERS = {
    "depth": (1, c_float),
    "distance": (1, c_float),
    "position": (3, c_float),
    "geometric-normal": (3, c_float),
    "normal": (3, c_float),
    "base-color": (3, c_float),
    "roughness": (1, c_float),
    "metalness": (1, c_float),
    "uv": (2, c_float),
    "instance": (1, c_uint32),
    "node": (1, c_uint32),
    "material": (1, c_uint32),
    "error": (1, c_float),
}
LAYER_BITS = {name: 1 << index for index, name in enumerate(LAYERS)}

c_enum = c_uint32
Matrix = c_double * 4 * 3
STRUCTS: list[type[Structure]] = []


def _struct(name: str, *runs: tuple[Any, str]) -> Any:
    """Each run is a type and the fields that have it. With no dictionary, a misspelt field is an error."""
    fields = [(field, kind) for kind, names in runs for field in names.split()]
    STRUCTS.append(type(f"fluence_{name}", (Structure,), {"__slots__": (), "_fields_": fields}))
    return STRUCTS[-1]


Message = _struct("message", (c_enum, "kind"), (c_char_p, "code text"), (c_uint64, "count"))
Environment = _struct(
    "environment",
    (c_enum, "kind"),
    (c_char_p, "file"),
    (c_float * 3, "color"),
    (c_bool, "has_strength has_rotation"),
    (c_float, "strength rotation"),
    (c_void_p, "sky"),
)
SceneOptions = _struct(
    "scene_options",
    (Environment, "environment"),
    (c_enum, "glass sides"),
    (c_bool, "has_light_scale"),
    (c_float, "light_scale"),
    (POINTER(c_char_p), "allowed_paths"),
    (c_size_t, "allowed_path_count"),
    (c_char_p, "scene animation variant"),
    (c_bool, "has_time"),
    (c_double, "time"),
    (c_bool, "ground keep_uvs animated normalize"),
    (c_uint32, "threads"),
)
SceneInfo = _struct(
    "scene_info",
    (c_char_p, "path name"),
    (c_uint64, "triangles distinct_triangles"),
    (c_uint32, "meshes instances spheres cubes materials images punctual_lights cameras width height depth samples"),
    (c_double * 3, "bounds_min bounds_max"),
    (c_double, "scale"),
    (c_double * 3, "offset"),
    (c_uint32, "variants animations"),
    (c_double, "animation_seconds"),
    (c_bool, "has_light"),
)
Mesh = _struct("mesh", (c_uint32, "vertex_count triangle_count"), (c_void_p, "positions indices normals uvs colors"))
Texture = _struct(
    "texture", (c_uint32, "width height"), (c_void_p, "texels"), (c_bool, "sixteen_bit nearest"), (c_enum, "wrap")
)
Material = _struct(
    "material",
    (c_float * 4, "base_color"),
    (c_enum, "alpha_mode"),
    (c_float, "alpha_cutoff metallic roughness specular ior"),
    (c_float * 3, "emission"),
    (c_float, "transmission"),
    (c_bool, "solid"),
    (c_float * 3, "absorption"),
    (c_bool, "double_sided unlit"),
    (c_uint32, "base_color_texture metallic_roughness_texture normal_texture emission_texture"),
)
Instance = _struct("instance", (c_uint32, "mesh material"), (Matrix, "transform"))
Arrays = _struct(
    "arrays",
    (POINTER(Mesh), "meshes"),
    (POINTER(Instance), "instances"),
    (POINTER(Material), "materials"),
    (POINTER(Texture), "textures"),
    (c_uint32, "mesh_count instance_count material_count texture_count"),
)
DeviceInfo = _struct(
    "device_info", (ctypes.c_char * 32, "id"), (c_bool, "usable"), (ctypes.c_char * 512, "description")
)
RendererOptions = _struct(
    "renderer_options",
    (c_enum, "device"),
    (c_uint32, "device_index"),
    (c_enum, "tracer"),
    (c_uint32, "threads"),
    (c_uint64, "max_memory"),
    (c_bool, "validate_optix no_environment_compensation no_light_tree"),
)
Intrinsics = _struct("intrinsics", (c_double, "fx fy cx cy"))
CameraOptions = _struct(
    "camera_options",
    (c_char_p, "name"),
    (c_bool, "has_eye has_look_at"),
    (c_double * 3, "eye look_at"),
    (c_double, "fovy ortho_height"),
    (c_enum, "lens"),
    (c_double, "aperture focus"),
    (Intrinsics, "intrinsics"),
    (c_bool, "has_pose"),
    (Matrix, "pose"),
    (c_enum, "axes"),
    (c_char_p, "lens_file"),
    (c_double, "units_per_meter f_stop"),
    (c_bool, "has_blades"),
    (c_uint32, "blades"),
    (c_enum, "weight"),
    (c_bool, "no_exit_pupil"),
)
Progress = _struct(
    "progress", (c_uint32, "samples_done samples_total"), (c_double, "seconds"), (c_uint32, "samples_resumed")
)
DeviceVisitor = CFUNCTYPE(None, c_void_p, POINTER(DeviceInfo))
ProgressCallback = CFUNCTYPE(c_bool, c_void_p, POINTER(Progress))
CancelCallback = CFUNCTYPE(c_bool, c_void_p)
CheckpointOptions = _struct(
    "checkpoint_options",
    (c_char_p, "path"),
    (c_double, "seconds"),
    (c_uint32, "first_sample end_sample"),
    (c_void_p, "output"),
)
FrameOptions = _struct(
    "frame_options",
    (c_uint32, "width height samples depth seed"),
    (CameraOptions, "camera"),
    (c_double, "seconds"),
    (c_float, "noise clamp"),
    (c_bool, "transparent"),
    (c_uint32, "layers"),
    (c_bool, "denoise"),
    (CheckpointOptions, "checkpoint"),
    (c_enum, "brdf"),
    (c_bool, "no_antialiasing no_roulette no_light_sampling no_environment_sampling"),
    (c_bool, "no_compaction sort_by_material time_stages"),
    (ProgressCallback, "on_progress"),
    (CancelCallback, "is_cancelled"),
    (c_void_p, "user"),
)
OutputOptions = _struct(
    "output_options",
    (c_enum, "view_transform"),
    (c_float, "exposure"),
    (c_bool, "has_background"),
    (c_uint8 * 3, "background"),
)
Stats = _struct(
    "stats",
    (c_char_p, "device device_name"),
    (c_enum, "tracer"),
    (c_uint32, "width height depth samples samples_resumed"),
    (c_double, "mean_samples noise"),
    (c_uint64, "rays peak_device_bytes"),
    (c_double, "prepare_seconds render_seconds generate_ms"),
    (c_void_p, "bounces"),
    (c_uint32, "bounce_count"),
)
LensInfo = _struct(
    "lens_info",
    (c_char_p, "name"),
    (c_uint32, "surfaces"),
    (c_double, "focal_length open_f_number f_number film_distance blocked_share"),
    (c_uint32, "pupil_rings"),
    (c_double, "build_seconds"),
)
CameraInfo = _struct(
    "camera_info",
    (c_uint32, "width height"),
    (Intrinsics, "intrinsics"),
    (Matrix, "pose"),
    (LensInfo, "lens"),
    (c_enum, "lens_kind"),
    (c_double, "aperture focus target_distance half_height"),
)
View = _struct("view", (CameraOptions, "camera"), (c_char_p, "image"), (c_void_p, "rgba"), (CameraInfo, "traced"))

# The result, then the parameters. Reports, skies, scenes and renderers are opaque.
FUNCTIONS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "cancel_when_set": [c_bool, c_void_p],
    "list_devices": [None, DeviceVisitor, c_void_p],
    "report_create": [c_void_p, c_bool],
    "report_destroy": [None, c_void_p],
    "report_error": [c_char_p, c_void_p],
    "report_message_count": [c_size_t, c_void_p],
    "report_message": [Message, c_void_p, c_size_t],
    "default_material": [Material],
    "sky_load": [c_void_p, c_char_p, c_uint32, c_void_p],
    "sky_destroy": [None, c_void_p],
    "scene_load": [c_void_p, c_char_p, POINTER(SceneOptions), c_void_p],
    "scene_from_memory": [c_void_p, c_void_p, c_size_t, c_char_p, POINTER(SceneOptions), c_void_p],
    "scene_from_arrays": [c_void_p, POINTER(Arrays), POINTER(SceneOptions), c_void_p],
    "scene_destroy": [None, c_void_p],
    "scene_describe": [SceneInfo, c_void_p],
    "scene_camera_name": [c_char_p, c_void_p, c_uint32],
    "scene_has_input": [c_bool, c_void_p, c_char_p],
    "renderer_create": [c_void_p, POINTER(RendererOptions), c_void_p],
    "renderer_destroy": [None, c_void_p],
    "renderer_set_scene": [c_bool, c_void_p, c_void_p, c_void_p],
    "render": [c_bool, c_void_p, POINTER(FrameOptions), c_void_p],
    "render_views": [
        c_bool,
        c_void_p,
        POINTER(FrameOptions),
        POINTER(OutputOptions),
        POINTER(View),
        c_size_t,
        c_void_p,
    ],
    "renderer_pixels": [c_void_p, c_void_p],
    "renderer_alpha": [c_void_p, c_void_p],
    "renderer_layer": [c_void_p, c_void_p, c_enum],
    "renderer_stats": [Stats, c_void_p],
    "renderer_camera": [CameraInfo, c_void_p],
    "settle_output": [c_bool, c_void_p, POINTER(OutputOptions), c_void_p],
    "show_frame": [c_bool, c_void_p, POINTER(OutputOptions), c_void_p, c_void_p],
    "check_image": [c_bool, c_void_p, POINTER(FrameOptions), c_char_p, c_void_p],
    "check_writable": [c_bool, c_char_p, c_void_p],
    "write_image": [c_bool, c_void_p, c_char_p, POINTER(OutputOptions), c_void_p],
    "layers_go_beside": [c_bool, c_char_p, POINTER(c_char_p), c_size_t],
    "write_layers": [c_bool, c_void_p, c_char_p, c_void_p],
}

# CDLL releases the GIL for each call. Importing pathlib would take longer than all of this file.
library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libfluence.so"))  # noqa: PTH118, PTH120
for _name, (_result, *_parameters) in FUNCTIONS.items():
    _function = getattr(library, f"fluence_{_name}")
    _function.restype, _function.argtypes = _result, _parameters
