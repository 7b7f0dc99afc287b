"""Following the links of a material's, a light's or a world's nodes."""

import bpy


def source(socket: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    """The output that feeds an input, past reroutes and muted nodes."""
    if not socket.is_linked or socket.links[0].is_muted:
        return None
    output = socket.links[0].from_socket
    if output.node.type == "REROUTE" or output.node.mute:
        inputs = [link.from_socket for link in output.node.internal_links if link.to_socket == output]
        return source(inputs[0]) if inputs else None
    return output


def source_node(socket: bpy.types.NodeSocket) -> bpy.types.Node | None:
    output = source(socket)
    return output.node if output else None


def output_node(owner: bpy.types.ID) -> bpy.types.Node | None:
    """The output that Cycles reads. None if the owner does without nodes."""
    uses_nodes = owner.node_tree and (bpy.app.version >= (5, 0) or owner.use_nodes)
    return owner.node_tree.get_output_node("CYCLES") if uses_nodes else None


def upstream(node: bpy.types.Node) -> list[bpy.types.Node]:
    """Every node that feeds this one, however indirectly."""
    found = [node]
    for known in found:
        for socket in known.inputs:
            if (feeder := source_node(socket)) and feeder not in found:
                found.append(feeder)
    return found[1:]


def constant(socket: bpy.types.NodeSocket) -> tuple[float, float, float] | None:
    """An input's value as a colour, if it is set in place or by a Value or RGB node."""
    output = source(socket)
    if output and output.node.type not in ("VALUE", "RGB"):
        return None
    value = (output or socket).default_value
    return (value, value, value) if isinstance(value, float) else (value[0], value[1], value[2])
