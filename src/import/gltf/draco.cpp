#include "import/gltf/draco.h"

#include <cstdio>
#include <cstring>
#include <draco/compression/decode.h>
#include <map>
#include <stdexcept>

struct DracoMesh {
    struct Attribute {
        std::vector<uint8_t> bytes;
        Layout layout;
    };
    std::unique_ptr<draco::Mesh> mesh;
    std::map<uint32_t, Attribute> attributes;
};

namespace {

bool find_component_type(draco::DataType type, ComponentType *found) {
    static_assert(draco::DT_UINT32 - draco::DT_INT8 == COMPONENT_UINT32 - COMPONENT_INT8, "the integers line up");
    if (type == draco::DT_FLOAT32)
        *found = COMPONENT_FLOAT;
    else if (type >= draco::DT_INT8 && type <= draco::DT_UINT32)
        *found = static_cast<ComponentType>(COMPONENT_INT8 + (type - draco::DT_INT8));
    else
        return false;
    return true;
}

/* Draco stores each distinct value once; glTF's attributes have one value a vertex. */
void expand(const draco::PointAttribute &source, DracoMesh *out) {
    Layout layout = {};
    if (!find_component_type(source.data_type(), &layout.type))
        return;
    layout.count = out->mesh->num_points();
    layout.width = source.num_components();
    layout.stride = size_t{layout.width} * draco::DataTypeLength(source.data_type());
    if (!source.is_mapping_identity() && source.indices_map_size() < layout.count)
        throw std::runtime_error("an attribute has too few values");
    DracoMesh::Attribute &attribute = out->attributes[source.unique_id()];
    attribute.bytes.resize(layout.count * layout.stride);
    for (uint32_t i = 0; i < layout.count; i++) {
        const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(i));
        if (value.value() >= source.size())
            throw std::runtime_error("an attribute has too few values");
        std::memcpy(&attribute.bytes[i * layout.stride], source.GetAddress(value), layout.stride);
    }
    layout.data = attribute.bytes.data();
    attribute.layout = layout;
}

} // namespace

DracoMesh *draco_decode(const uint8_t *data, size_t size, char problem[DRACO_PROBLEM_SIZE]) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        throw std::runtime_error(decoded.status().error_msg_string());
    auto out = std::make_unique<DracoMesh>();
    out->mesh = std::move(decoded).value();
    for (int32_t i = 0; i < out->mesh->num_attributes(); i++)
        expand(*out->mesh->attribute(i), out.get());
    return out.release();
} catch (const std::exception &error) {
    std::snprintf(problem, DRACO_PROBLEM_SIZE, "%s", error.what());
    return nullptr;
}

void draco_destroy(DracoMesh *mesh) {
    delete mesh;
}

Layout draco_indices(const DracoMesh *mesh) {
    static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t), "faces are packed");
    const uint32_t faces = mesh->mesh->num_faces();
    const auto *data = faces ? reinterpret_cast<const uint8_t *>(&mesh->mesh->face(draco::FaceIndex(0))) : nullptr;
    return {data, sizeof(uint32_t), 3 * faces, 1, COMPONENT_UINT32, false};
}

uint32_t draco_vertex_count(const DracoMesh *mesh) {
    return mesh->mesh->num_points();
}

bool draco_attribute(const DracoMesh *mesh, uint32_t id, Layout *layout) {
    const auto found = mesh->attributes.find(id);
    if (found == mesh->attributes.end())
        return false;
    *layout = found->second.layout;
    return true;
}
