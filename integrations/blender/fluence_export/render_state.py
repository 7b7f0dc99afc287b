"""Scripts can evaluate only the viewport's version of a scene, so for a moment it is given the render's settings."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy


def override(undo: ExitStack, owner: bpy.types.bpy_struct, name: str, value: object) -> None:
    if (old := getattr(owner, name)) != value:
        undo.callback(setattr, owner, name, old)
        setattr(owner, name, value)


def reveal(undo: ExitStack, layer: bpy.types.LayerCollection) -> None:
    for child in layer.children:
        override(undo, child, "hide_viewport", False)
        reveal(undo, child)


def match_render(undo: ExitStack, obj: bpy.types.Object) -> None:
    override(undo, obj, "hide_viewport", obj.hide_render)
    override(undo, obj, "show_instancer_for_viewport", obj.show_instancer_for_render)
    for modifier in obj.modifiers:
        override(undo, modifier, "show_viewport", modifier.show_render)
        if modifier.type in ("SUBSURF", "MULTIRES"):
            override(undo, modifier, "levels", modifier.render_levels)
        elif modifier.type == "SCREW":
            override(undo, modifier, "steps", modifier.render_steps)
    for particles in obj.particle_systems:
        override(undo, particles.settings, "display_percentage", 100)
        override(undo, particles.settings, "child_percent", particles.settings.rendered_child_count)


def restore_selection(view_layer: bpy.types.ViewLayer, selected: list[bpy.types.Object]) -> None:
    view_layer.update()
    for obj in selected:
        obj.select_set(True)


@contextmanager
def as_rendered() -> Iterator[bpy.types.Depsgraph]:
    view_layer, render = bpy.context.view_layer, bpy.context.scene.render
    view_layer.update()
    with ExitStack() as undo:
        active = view_layer.objects.active
        if active and active.mode != "OBJECT":  # A mesh in Edit Mode evaluates to no faces.
            undo.callback(bpy.ops.object.mode_set, mode=active.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        undo.callback(restore_selection, view_layer, list(view_layer.objects.selected))  # Hiding deselects.
        for obj in [obj for obj in view_layer.objects if obj.hide_get()]:
            undo.callback(obj.hide_set, True)
            obj.hide_set(False)
        reveal(undo, view_layer.layer_collection)
        for collection in bpy.data.collections:
            override(undo, collection, "hide_viewport", collection.hide_render)
        for obj in bpy.data.objects:
            match_render(undo, obj)
        override(undo, render, "simplify_subdivision", render.simplify_subdivision_render)
        yield bpy.context.evaluated_depsgraph_get()
