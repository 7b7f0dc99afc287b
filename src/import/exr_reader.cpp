#include "import/exr_reader.h"

#include "import/exr_threads.h"
#include "import/limits.h"

#include <fluence/fluence.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTileDescription.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <stdexcept>
#include <vector>

namespace {

int64_t width_of(const Imath::Box2i &box) {
    return int64_t{box.max.x} - box.min.x + 1;
}

int64_t height_of(const Imath::Box2i &box) {
    return int64_t{box.max.y} - box.min.y + 1;
}

size_t area_of(const Imath::Box2i &box) {
    return static_cast<size_t>(width_of(box) * height_of(box));
}

/* The unnamed layer, or else the first that has colour. Blender names all of its layers. */
std::string color_prefix(const Imf::ChannelList &channels) {
    if (channels.findChannel("R") || channels.findChannel("Y"))
        return "";
    std::set<std::string> layers;
    channels.layers(layers);
    for (const std::string &layer : layers)
        if (channels.findChannel(layer + ".R"))
            return layer + ".";
    throw std::runtime_error("it has neither R, G and B channels nor a Y channel");
}

/* Only the half-float interface rebuilds colour from subsampled chroma. */
void read_luminance_chroma(const char *path, float *rgb) {
    Imf::RgbaInputFile file(path);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> pixels(area_of(window));
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, static_cast<size_t>(width_of(window)));
    file.readPixels(window.min.y, window.max.y);
    for (const Imf::Rgba &pixel : pixels)
        rgb = std::copy_n(std::initializer_list<float>{pixel.r, pixel.g, pixel.b}.begin(), 3, rgb);
}

void read_data_window(Imf::InputFile &file, float *rgb) {
    const Imf::ChannelList &channels = file.header().channels();
    if (channels.findChannel("RY"))
        return read_luminance_chroma(file.fileName(), rgb);

    const Imath::Box2i window = file.header().dataWindow();
    const std::string prefix = color_prefix(channels);
    const bool grey = !channels.findChannel(prefix + "R");
    Imf::FrameBuffer buffer;
    for (int i = 0; i < (grey ? 1 : 3); i++)
        buffer.insert(prefix + (grey ? 'Y' : "RGB"[i]),
                      Imf::Slice::Make(Imf::FLOAT, rgb + i, window, 3 * sizeof(float)));
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    if (grey)
        for (size_t i = 0; i < area_of(window); i++)
            rgb[3 * i + 1] = rgb[3 * i + 2] = rgb[3 * i];
}

void copy_overlap(const float *from, const Imath::Box2i &data, float *to, const Imath::Box2i &display) {
    const int64_t left = std::max(data.min.x, display.min.x), right = std::min(data.max.x, display.max.x);
    const int64_t top = std::max(data.min.y, display.min.y), bottom = std::min(data.max.y, display.max.y);
    for (int64_t y = top; y <= bottom && left <= right; y++)
        std::copy_n(from + 3 * ((y - data.min.y) * width_of(data) + left - data.min.x), 3 * (right - left + 1),
                    to + 3 * ((y - display.min.y) * width_of(display) + left - display.min.x));
}

void check_size(const char *what, int64_t width, int64_t height) {
    if (std::max(width, height) > FLUENCE_MAX_IMAGE_SIDE || (width > 0 && width * height > int64_t{MAX_MAP_TEXELS}))
        throw std::runtime_error(std::string(what) + " is " + std::to_string(width) + "x" + std::to_string(height) +
                                 ", which is past the limit of " + std::to_string(FLUENCE_MAX_IMAGE_SIDE) +
                                 " a side or " + std::to_string(MAX_MAP_TEXELS) + " texels");
}

void check_window(const char *what, const Imath::Box2i &window) {
    check_size(what, std::max<int64_t>(width_of(window), 0), std::max<int64_t>(height_of(window), 0));
}

/* Opening a file allocates tables and buffers by what its header declares. */
void check_header(const char *path) {
    Imf::StdIFStream stream(path);
    int magic = 0, version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    check_window("its data window", header.dataWindow());
    check_window("its display window", header.displayWindow());
    if (header.hasTileDescription())
        check_size("a tile", header.tileDescription().xSize, header.tileDescription().ySize);
    int count = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        if (++count > MAX_EXR_CHANNELS)
            throw std::runtime_error("its channels are past the limit of " + std::to_string(MAX_EXR_CHANNELS));
}

float *read_display_window(const char *path, int workers, ExrAllocate *allocate, void *context) {
    check_header(path);
    Imf::InputFile file(path, workers);
    if (!file.isComplete())
        throw std::runtime_error("the file is cut short");
    const Imath::Box2i data = file.header().dataWindow(), display = file.header().displayWindow();
    float *rgb = allocate(context, width_of(display), height_of(display));
    if (!rgb)
        throw std::runtime_error("it is too large");
    if (data == display) {
        read_data_window(file, rgb);
    } else {
        std::vector<float> stored(3 * area_of(data));
        read_data_window(file, stored.data());
        copy_overlap(stored.data(), data, rgb, display);
    }
    return rgb;
}

template <typename Work>
bool succeeds(char problem[EXR_PROBLEM_SIZE], Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &error) {
        std::snprintf(problem, EXR_PROBLEM_SIZE, "%s", error.what());
        return false;
    }
}

} // namespace

bool exr_check_header(const char *path, char problem[EXR_PROBLEM_SIZE]) {
    return succeeds(problem, [&] { check_header(path); });
}

float *exr_read_rgb(const char *path, uint32_t threads, ExrAllocate *allocate, void *context,
                    char problem[EXR_PROBLEM_SIZE]) {
    float *rgb = nullptr;
    succeeds(problem, [&] { rgb = read_display_window(path, exr_reserve_threads(threads), allocate, context); });
    return rgb;
}
