#include "import/exr_samples.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>

#include <vector>

void exr_sample_write(const char *path, const char *const *channels, const float *values, int left) {
    const Imath::Box2i data({left, 1}, {left + 1, 1});
    Imf::Header header(Imath::Box2i({0, 0}, {3, 1}), data);
    Imf::FrameBuffer buffer;
    for (; *channels; channels++, values += 2) {
        header.channels().insert(*channels, Imf::Channel(Imf::FLOAT));
        buffer.insert(*channels, Imf::Slice::Make(Imf::FLOAT, values, data));
    }
    Imf::OutputFile file(path, header);
    file.setFrameBuffer(buffer);
    file.writePixels(1);
}

void exr_sample_write_chroma(const char *path, float red, float green, float blue) {
    const std::vector<Imf::Rgba> pixels(8, Imf::Rgba(red, green, blue));
    Imf::RgbaOutputFile file(path, 4, 2, Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, 4);
    file.writePixels(2);
}
