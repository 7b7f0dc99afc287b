"""Blender's half of bench/load, for a Python that has bpy: `time MODEL SIDE LIMIT`, or `draco MODEL OUT`."""

import signal
import sys
import time

import bpy


def time_first_sample(model: str, side: int, limit: int) -> None:
    """Starting Blender is not counted. After `limit` seconds the alarm ends the process."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.cycles.samples = 1
    scene.cycles.use_denoising = False
    scene.world = bpy.data.worlds.new("sky")
    signal.alarm(limit)
    start = time.perf_counter()
    bpy.ops.import_scene.gltf(filepath=model, loglevel=40)
    scene.camera = next(item for item in scene.objects if item.type == "CAMERA")
    bpy.ops.render.render()
    signal.alarm(0)
    print(f"\nseconds: {time.perf_counter() - start}", flush=True)


def compress(model: str, out: str) -> None:
    bpy.ops.import_scene.gltf(filepath=model)
    bpy.ops.export_scene.gltf(filepath=out, export_cameras=True, export_draco_mesh_compression_enable=True)


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if sys.argv[1] == "time":
        time_first_sample(sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
    else:
        compress(sys.argv[2], sys.argv[3])
