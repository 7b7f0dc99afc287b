#include "film/exr_writer.h"

#include "import/exr_threads.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

namespace {

class MemoryStream : public Imf::OStream {
  public:
    MemoryStream(uint8_t *memory, size_t size) : Imf::OStream("memory"), start(memory), capacity(size) {
    }
    void write(const char bytes[], int count) override {
        if (position + count > capacity)
            throw std::length_error("the file is larger than its bound");
        std::memcpy(start + position, bytes, count);
        position += count;
        end = std::max(end, position);
    }
    uint64_t tellp() override {
        return position;
    }
    void seekp(uint64_t offset) override {
        position = offset;
    }
    size_t size() const {
        return end;
    }
    uint64_t word_before(uint64_t offset) const {
        uint64_t word = 0;
        std::memcpy(&word, start + offset - sizeof word, sizeof word);
        return word;
    }

  private:
    uint8_t *start;
    uint64_t capacity, position = 0, end = 0;
};

/* A layer with no name is the picture itself. */
void add_layer(const PictureLayer &layer, Imf::Header &header, Imf::FrameBuffer &frame) {
    Imf::PixelType type = layer.holds_ids ? Imf::UINT : Imf::FLOAT;
    size_t count = std::strlen(layer.channels);
    for (size_t i = 0; i < count; i++) {
        std::string name = (layer.name ? std::string(layer.name) + '.' : "") + layer.channels[i];
        header.channels().insert(name, Imf::Channel(type));
        frame.insert(name, Imf::Slice::Make(type, static_cast<const float *>(layer.values) + i, header.dataWindow(),
                                            count * sizeof(float)));
    }
}

size_t text_size(const char *text) {
    return text ? std::strlen(text) : 0;
}

void write_picture(const Picture &picture, int workers, MemoryStream &stream) {
    Imf::Header header(static_cast<int>(picture.width), static_cast<int>(picture.height));
    header.compression() = Imf::PIZ_COMPRESSION; /* Lossless, and on noisy floats quicker than ZIP. */
    Imf::FrameBuffer frame;
    add_layer({nullptr, "RGB", false, picture.pixels}, header, frame);
    if (picture.alpha)
        add_layer({nullptr, "A", false, picture.alpha}, header, frame);
    for (uint32_t i = 0; i < picture.layer_count; i++)
        add_layer(picture.layers[i], header, frame);
    if (picture.settings)
        header.insert("comments", Imf::StringAttribute(picture.settings));
    if (picture.id_names)
        header.insert("idNames", Imf::StringAttribute(picture.id_names));
    uint64_t table_end = 0;
    {
        Imf::OutputFile file(stream, header, workers);
        table_end = stream.tellp();
        file.setFrameBuffer(frame);
        file.writePixels(static_cast<int>(picture.height));
    }
    /* If a block finds no memory to be compressed in, OpenEXR may stop without a word. It then has no offset. */
    if (stream.word_before(table_end) == 0)
        throw std::bad_alloc();
}

} // namespace

/* A block that does not shrink is stored as it is. */
size_t exr_size_bound(const Picture *picture) {
    const size_t header = 4096 + text_size(picture->settings) + text_size(picture->id_names), row_overhead = 16;
    size_t channels = picture->alpha ? 4 : 3;
    for (uint32_t i = 0; i < picture->layer_count; i++)
        channels += std::strlen(picture->layers[i].channels);
    return header + picture->height * (row_overhead + sizeof(float) * channels * picture->width);
}

size_t exr_write(const Picture *picture, uint32_t threads, uint8_t *file, size_t capacity, char *problem,
                 size_t problem_size) {
    try {
        MemoryStream stream(file, capacity);
        write_picture(*picture, exr_reserve_threads(threads), stream);
        return stream.size();
    } catch (const std::bad_alloc &) {
        std::snprintf(problem, problem_size, "out of memory");
        return 0;
    } catch (const std::exception &error) {
        std::snprintf(problem, problem_size, "%s", error.what());
        return 0;
    }
}
