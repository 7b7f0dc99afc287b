"""File > Export > Fluence Scene, and `export_scene` for scripts."""

import bpy
from bpy_extras.io_utils import ExportHelper

from .common import ExportError
from .scene import export_scene

__all__ = ["ExportError", "export_scene"]

# For installation as a plain add-on. An extension has blender_manifest.toml in its place.
bl_info = {
    "name": "Fluence scene",
    "description": "Export the scene for the Fluence path tracer",
    "version": (0, 1, 0),
    "blender": (4, 2, 0),
    "location": "File > Export",
    "category": "Import-Export",
}


class ExportFluence(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Export the current frame for the Fluence path tracer"""

    bl_idname = "export_scene.fluence"
    bl_label = "Export Fluence Scene"
    filename_ext = ".json"
    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            losses = export_scene(self.filepath)
        except (ExportError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for loss in losses:
            self.report({"WARNING"}, loss)
        if losses:
            self.report({"WARNING"}, f"Exported with {len(losses)} differences, which the Info editor lists")
        return {"FINISHED"}


def draw_menu_entry(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.operator(ExportFluence.bl_idname, text="Fluence Scene (.json)")


def register() -> None:
    bpy.utils.register_class(ExportFluence)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    bpy.utils.unregister_class(ExportFluence)
