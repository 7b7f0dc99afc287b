#include "import/gltf/draco.h"

#include <cstdio>
#include <cstring>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/quantization_utils.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <stdexcept>

struct DracoMesh {
    std::unique_ptr<draco::Mesh> mesh;
    std::unique_ptr<uint8_t[]> expanded; /* The attribute last read. */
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

bool has_a_value_for_each_vertex(const draco::PointAttribute &attribute, uint32_t count) {
    if (attribute.is_mapping_identity())
        return attribute.size() >= count;
    if (attribute.indices_map_size() < count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (attribute.mapped_index(draco::PointIndex(i)).value() >= attribute.size())
            return false;
    return true;
}

/* Draco stores each distinct value once; glTF's attributes have one value a vertex. */
template <typename Convert>
void expand(const draco::PointAttribute &source, Layout *layout, DracoMesh *mesh, Convert convert) {
    mesh->expanded.reset(new uint8_t[layout->count * layout->stride]);
    uint8_t *out = mesh->expanded.get();
    layout->data = out;
    for (uint32_t i = 0; i < layout->count; i++, out += layout->stride)
        convert(source.GetAddressOfMappedIndex(draco::PointIndex(i)), out);
}

void dequantize(const draco::PointAttribute &source, const draco::AttributeQuantizationTransform &transform,
                Layout *layout, DracoMesh *mesh) {
    draco::Dequantizer scale;
    scale.Init(transform.range(), static_cast<int32_t>((1u << transform.quantization_bits()) - 1));
    layout->type = COMPONENT_FLOAT;
    expand(source, layout, mesh, [&, width = layout->width](const uint8_t *from, uint8_t *to) {
        for (size_t k = 0; k < width; k++) {
            int32_t level = 0;
            std::memcpy(&level, from + k * sizeof level, sizeof level);
            const float value = scale(level) + transform.min_values()[k];
            std::memcpy(to + k * sizeof value, &value, sizeof value);
        }
    });
}

void read_attribute(const draco::PointAttribute *source, DracoMesh *mesh, Layout *layout) {
    *layout = {};
    if (!source || !find_component_type(source->data_type(), &layout->type))
        throw std::runtime_error("the compressed data has no such attribute");
    layout->count = mesh->mesh->num_points();
    layout->width = source->num_components();
    layout->stride = size_t{layout->width} * draco::DataTypeLength(source->data_type());
    if (!has_a_value_for_each_vertex(*source, layout->count))
        throw std::runtime_error("the compressed attribute has too few values");
    draco::AttributeQuantizationTransform transform;
    if (layout->type == COMPONENT_INT32 && transform.InitFromAttribute(*source))
        dequantize(*source, transform, layout, mesh);
    else
        expand(*source, layout, mesh, [=](const uint8_t *from, uint8_t *to) { std::memcpy(to, from, layout->stride); });
}

/* Draco allocates for the counts that open a mesh, unchecked. In both of its methods they are the triangles and the
 * vertices, after the metadata and, for edgebreaker, one byte. */
void check_counts(draco::DecoderBuffer buffer, uint64_t most) {
    draco::DracoHeader header;
    const draco::Status status = draco::PointCloudDecoder::DecodeHeader(&buffer, &header);
    if (!status.ok())
        throw std::runtime_error(status.error_msg_string());
    const uint16_t version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    if (version < DRACO_BITSTREAM_VERSION(2, 2))
        throw std::runtime_error("it is older than version 2.2 of the bitstream, which glTF requires");
    buffer.set_bitstream_version(version);
    draco::GeometryMetadata metadata;
    uint8_t traversal = 0;
    uint32_t first = 0, second = 0;
    if (((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
        (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(&first, &buffer) || !draco::DecodeVarint(&second, &buffer))
        throw std::runtime_error("it is cut short");
    if (std::max(first, second) > most)
        throw std::runtime_error(std::to_string(std::max(first, second)) +
                                 " triangles or vertices are far more than the primitive's accessors declare");
}

} // namespace

DracoMesh *draco_decode(const uint8_t *data, size_t size, uint64_t most, bool keep_types,
                        char problem[DRACO_PROBLEM_SIZE]) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    check_counts(buffer, most);
    draco::Decoder decoder;
    /* Draco's own dequantizing is slow, and is also done for attributes that are never read. */
    if (!keep_types) {
        decoder.SetSkipAttributeTransform(draco::GeometryAttribute::POSITION);
        decoder.SetSkipAttributeTransform(draco::GeometryAttribute::TEX_COORD);
    }
    auto decoded = decoder.DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        throw std::runtime_error(decoded.status().error_msg_string());
    return new DracoMesh{std::move(decoded).value(), nullptr};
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

bool draco_attribute(DracoMesh *mesh, uint32_t id, Layout *layout, char problem[DRACO_PROBLEM_SIZE]) try {
    read_attribute(mesh->mesh->GetAttributeByUniqueId(id), mesh, layout);
    return true;
} catch (const std::exception &error) {
    std::snprintf(problem, DRACO_PROBLEM_SIZE, "%s", error.what());
    return false;
}
