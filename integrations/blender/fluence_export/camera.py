"""The camera, with the settings of the render and of the display, as a scene JSON's Camera."""

import math

import bpy

from .common import Z_UP_TO_Y_UP, ExportError, Json, Losses

# Cycles' bounces count neither the camera's segment nor the one that ends on a light.
SEGMENTS_BEYOND_BOUNCES = 2
MAX_DEPTH = 1023
MAX_SAMPLES = 1 << 22
DEFAULT_CLIP_START = 0.1
TONEMAPS = {"AgX": "agx", "Standard": "srgb", "Khronos PBR Neutral": "neutral", "Raw": "none"}


def view_height(camera: bpy.types.Camera, render: bpy.types.RenderSettings) -> float:
    """An orthographic view's height, or a perspective one's at unit distance."""
    vertical = camera.sensor_fit == "VERTICAL"
    sensor = camera.sensor_height if vertical else camera.sensor_width
    fitted_side: float = camera.ortho_scale if camera.type == "ORTHO" else sensor / camera.lens
    aspect: float = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    return fitted_side if vertical or (camera.sensor_fit == "AUTO" and aspect < 1) else fitted_side / aspect


def focus_distance(obj: bpy.types.Object) -> float:
    dof = obj.data.dof
    if not dof.focus_object:
        return float(dof.focus_distance)
    target = dof.focus_object.matrix_world
    if dof.focus_object.pose and (bone := dof.focus_object.pose.bones.get(dof.focus_subtarget)):
        target = target @ bone.matrix
    axis = obj.matrix_world.col[2].xyz.normalized()
    return abs(float(axis.dot(target.translation - obj.matrix_world.translation)))


def read_view(obj: bpy.types.Object, render: bpy.types.RenderSettings) -> Json:
    camera, to_world = obj.data, Z_UP_TO_Y_UP @ obj.matrix_world
    eye, forward, up = to_world.translation, -to_world.col[2].xyz.normalized(), to_world.col[1].xyz.normalized()
    focus, height = max(focus_distance(obj), 1e-5), view_height(camera, render)
    # In Python's doubles: mathutils would round a near target far from the origin.
    target = [start + focus * step for start, step in zip(eye, forward, strict=True)]
    view: Json = {"EYE": list(eye), "LOOKAT": target, "UP": list(up)}
    view |= {"ORTHO_HEIGHT": height} if camera.type == "ORTHO" else {"FOVY": math.degrees(2 * math.atan(height / 2))}
    if camera.dof.use_dof:
        focal_length = 1 if camera.type == "ORTHO" else camera.lens / 1000
        view |= {"LENS": "thin", "APERTURE": focal_length / (2 * max(camera.dof.aperture_fstop, 1e-5)), "FOCUS": focus}
    return view


def read_display(scene: bpy.types.Scene, losses: Losses) -> Json:
    view = scene.view_settings
    punchy = view.view_transform == "AgX" and view.look.endswith("Punchy")
    losses.add_those(
        scene,
        {
            f"AgX stands in for the view transform {view.view_transform}": view.view_transform not in TONEMAPS,
            f"the look {view.look} is left out": view.look != "None" and not punchy,
            "the display's gamma and curves are left out": view.gamma != 1 or view.use_curve_mapping,
            "white balance is left out": bpy.app.version >= (4, 3) and view.use_white_balance,
        },
    )
    return {
        "EXPOSURE": max(2**view.exposure * scene.cycles.film_exposure, 1e-30),
        "TONEMAP": "agx-punchy" if punchy else TONEMAPS.get(view.view_transform, "agx"),
    }


def list_losses(scene: bpy.types.Scene, obj: bpy.types.Object, losses: Losses) -> None:
    camera, dof, render, cycles = obj.data, obj.data.dof, scene.render, scene.cycles
    losses.add_those(
        obj,
        {
            "a panoramic or custom camera becomes a perspective one": camera.type not in ("PERSP", "ORTHO"),
            "lens shift is left out": camera.shift_x != 0 or camera.shift_y != 0,
            "nothing is clipped": camera.clip_start > 1.01 * DEFAULT_CLIP_START,
            "the picture is not mirrored": obj.matrix_world.is_negative,
            "the aperture is round": dof.use_dof and (dof.aperture_blades >= 3 or dof.aperture_ratio != 1),
        },
    )
    bounces = min(cycles.diffuse_bounces, cycles.glossy_bounces, cycles.transmission_bounces)
    losses.add_those(
        scene,
        {
            "only the Total of the bounce limits applies": bounces < cycles.max_bounces,
            "light is not clamped": cycles.sample_clamp_direct > 0 or cycles.sample_clamp_indirect > 0,
            "caustics are not turned off": not (cycles.caustics_reflective and cycles.caustics_refractive),
            "the picture is not denoised": cycles.use_denoising,
            "the film is not transparent": render.film_transparent,
            "motion blur is left out": render.use_motion_blur,
            "the whole frame is rendered, not the region": render.use_border,
            "pixels are square": render.pixel_aspect_x != render.pixel_aspect_y,
        },
    )


def export_camera(depsgraph: bpy.types.Depsgraph, name: str, losses: Losses) -> Json:
    scene, render = depsgraph.scene, depsgraph.scene.render
    if not scene.camera or scene.camera.type != "CAMERA":
        raise ExportError(f"{scene.name}: the scene has no active camera")
    obj = scene.camera.evaluated_get(depsgraph)
    list_losses(scene, obj, losses)
    sides = (render.resolution_x, render.resolution_y)
    frame = {
        "FILE": name,
        "RES": [max(side * render.resolution_percentage // 100, 1) for side in sides],
        "ITERATIONS": min(scene.cycles.samples, MAX_SAMPLES),
        "DEPTH": min(scene.cycles.max_bounces + SEGMENTS_BEYOND_BOUNCES, MAX_DEPTH),
    }
    return frame | read_view(obj, render) | read_display(scene, losses)
