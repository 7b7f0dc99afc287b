"""Materials in the form that Blender's glTF exporter understands: one Principled BSDF, fed by images."""

import bpy

from .common import Losses
from .shader_nodes import output_node, source, source_node, upstream

# For each plain shader: the Principled BSDF's settings that imitate it, and where its inputs go.
MATTE = {"Specular IOR Level": 0}
SURFACE_INPUTS = {"Color": "Base Color", "Roughness": "Roughness", "Normal": "Normal"}
IMITATIONS: dict[str, tuple[dict[str, object], dict[str, str]]] = {
    "BSDF_DIFFUSE": ({**MATTE}, {"Color": "Base Color", "Normal": "Normal"}),
    "BSDF_GLOSSY": ({"Metallic": 1}, SURFACE_INPUTS),
    "BSDF_GLASS": ({"Transmission Weight": 1}, {**SURFACE_INPUTS, "IOR": "IOR"}),
    "EMISSION": ({**MATTE, "Base Color": (0, 0, 0, 1)}, {"Color": "Emission Color", "Strength": "Emission Strength"}),
}
CARRIED_NODES = {"TEX_IMAGE", "NORMAL_MAP", "MAPPING", "UVMAP", "SEPARATE_COLOR", "VERTEX_COLOR", "RGB", "VALUE"}
LOST_LAYERS = ("Subsurface Weight", "Thin Film Thickness")


def imitate(tree: bpy.types.NodeTree, shader: bpy.types.Node, output: bpy.types.Node) -> None:
    settings, inputs = IMITATIONS[shader.type]
    principled = tree.nodes.new("ShaderNodeBsdfPrincipled")
    for name, value in settings.items():
        principled.inputs[name].default_value = value
    for old, new in inputs.items():
        principled.inputs[new].default_value = shader.inputs[old].default_value
        if feed := source(shader.inputs[old]):
            tree.links.new(feed, principled.inputs[new])
    tree.nodes.remove(shader)
    tree.links.new(principled.outputs[0], output.inputs["Surface"])


def is_carried(node: bpy.types.Node) -> bool:
    if node.type == "TEX_COORD":
        return not any(output.is_linked for output in node.outputs if output.name != "UV")
    return node.type in CARRIED_NODES


def list_losses(material: bpy.types.Material, output: bpy.types.Node, losses: Losses) -> None:
    for name in ("Volume", "Displacement"):
        if source(output.inputs[name]):
            losses.add(material, f"the material's {name} output is left out")
    shader = source_node(output.inputs["Surface"])
    if not shader or shader.type not in ("BSDF_PRINCIPLED", *IMITATIONS):
        losses.add(material, "the surface is not one Principled, Diffuse, Glossy, Glass or Emission shader")
        return
    for node in upstream(shader):
        if not is_carried(node):
            losses.add(material, f"the {node.bl_label} node may be left out; bake it to an image")
    for name in LOST_LAYERS if shader.type == "BSDF_PRINCIPLED" else ():
        if source(shader.inputs[name]) or shader.inputs[name].default_value > 0:
            losses.add(material, f"{name} is left out")


def exportable(material: bpy.types.Material | None, temporaries: list[bpy.types.ID], losses: Losses) -> bpy.types.ID:
    """The material itself, or a stand-in that is added to `temporaries`."""
    if material is None:
        # Blender's default is a grey dielectric, and glTF's a white metal.
        temporaries.append(bpy.data.materials.new("Default"))
        return temporaries[-1]
    output = output_node(material)
    if not output:
        return material
    list_losses(material, output, losses)
    shader = source_node(output.inputs["Surface"])
    if not shader or shader.type not in IMITATIONS:
        return material
    temporaries.append(material.copy())
    tree = temporaries[-1].node_tree
    imitate(tree, tree.nodes[shader.name], tree.nodes[output.name])
    return temporaries[-1]
