#include "film/exr_writer.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfThreading.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>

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

  private:
    uint8_t *start;
    uint64_t capacity, position = 0, end = 0;
};

void write_picture(const Picture &picture, int workers, MemoryStream &stream) {
    Imf::Header header(static_cast<int>(picture.width), static_cast<int>(picture.height));
    header.compression() = Imf::ZIP_COMPRESSION;
    Imf::FrameBuffer frame;
    const float *channel = picture.pixels;
    for (const char *name : {"R", "G", "B"}) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        frame.insert(name, Imf::Slice::Make(Imf::FLOAT, channel++, header.dataWindow(), 3 * sizeof(float)));
    }
    Imf::setGlobalThreadCount(workers);
    Imf::OutputFile file(stream, header, workers);
    file.setFrameBuffer(frame);
    file.writePixels(static_cast<int>(picture.height));
}

} // namespace

/* A block that does not shrink is stored as it is. */
size_t exr_size_bound(const Picture *picture) {
    const size_t header = 4096, row_overhead = 16;
    return header + picture->height * (row_overhead + sizeof(float) * 3 * picture->width);
}

size_t exr_write(const Picture *picture, uint32_t threads, uint8_t *file, size_t capacity, char *problem,
                 size_t problem_size) {
    try {
        MemoryStream stream(file, capacity);
        write_picture(*picture, threads > 1 ? static_cast<int>(threads) : 0, stream);
        return stream.size();
    } catch (const std::exception &error) {
        std::snprintf(problem, problem_size, "%s", error.what());
        return 0;
    }
}
