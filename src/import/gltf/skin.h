/* Linear blend skinning. */
#pragma once

#include "import/gltf/nodes.h"
#include "import/gltf/vertices.h"

typedef struct Skin {
    /* Skinned vertices stay in a frame at the first joint, mirrored if that is. So they keep their precision far from
     * the origin, and faces turn with a mirrored rig. */
    Transform to_world;
    Transform *joints; /* From the bind pose to that frame. */
    uint32_t joint_count;
} Skin;

bool skin_read(Document *document, const NodeTree *tree, Json json, Skin *skin);
/* Normals and tangents may be absent. */
bool skin_apply(const Skin *skin, const Vertices *vertices, Elements *positions, Elements *normals, Elements *tangents);
