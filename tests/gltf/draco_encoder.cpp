#include "gltf/draco_encoder.h"

#include <cstring>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

size_t draco_encode_triangle(const float positions[9], const uint8_t colors[9], int bits, uint8_t *out,
                             size_t capacity) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), positions, positions + 3, positions + 6);
    builder.SetAttributeValuesForFace(color, draco::FaceIndex(0), colors, colors + 3, colors + 6);

    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, bits);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > capacity)
        return 0;
    std::memcpy(out, buffer.data(), buffer.size());
    return buffer.size();
}
