/* JPEG and WebP. */
#include "film/encoder.h"

#include <string.h>
#include <turbojpeg.h>
#include <webp/encode.h>
#include <webp/mux.h>

enum {
    QUALITY = 95
};

/* The comment goes after the JFIF segment, which must follow the file's first marker. */
static bool insert_jpeg_comment(Encoding *encoding, const uint8_t *file, size_t size) {
    size_t opening = 4 + (size_t)(file[4] << 8 | file[5]), length = strlen(encoding->comment) + 2;
    uint8_t *segment = ARENA_NEW(&encoding->arena, uint8_t, 2 + length, encoding->report);
    if (!segment)
        return false;
    memcpy(mempcpy(segment, (uint8_t[]){0xff, 0xfe, (uint8_t)(length >> 8), (uint8_t)length}, 4), encoding->comment,
           length - 2);
    encoding->parts[0] = (Bytes){file, opening};
    encoding->parts[1] = (Bytes){segment, 2 + length};
    encoding->parts[2] = (Bytes){file + opening, size - opening};
    return true;
}

/* Colour is kept at full resolution: a render's edges are sharper than a photograph's. */
bool encode_jpeg(Encoding *encoding) {
    int width = (int)encoding->picture->width, height = (int)encoding->picture->height;
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    uint8_t *body = encoding_allocate_body(encoding, 3, size);
    if (!body)
        return false;
    tjhandle compressor = tjInitCompress();
    bool ok = compressor && tjCompress2(compressor, encoding->levels, width, 0, height, TJPF_RGB, &body, &size,
                                        TJSAMP_444, QUALITY, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) == 0;
    if (!ok)
        report_set_error(encoding->report, "%s: cannot encode the JPEG: %s", encoding->path,
                         tjGetErrorStr2(compressor));
    if (compressor)
        tjDestroy(compressor);
    return ok && insert_jpeg_comment(encoding, body, size);
}

/* XMP is the only text that a WebP can hold. */
static bool add_webp_comment(Encoding *encoding, WebPData image) {
    const char *xmp = arena_format(
        &encoding->arena, encoding->report,
        "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">"
        "<rdf:Description rdf:about=\"\" xmlns:xmp=\"http://ns.adobe.com/xap/1.0/\" "
        "xmp:CreatorTool=\"%s\"/></rdf:RDF></x:xmpmeta>",
        encoding->comment);
    WebPMux *mux = xmp ? WebPMuxCreate(&image, 0) : NULL;
    WebPData file = {0};
    bool ok = mux && WebPMuxSetChunk(mux, "XMP ", &(WebPData){(const uint8_t *)xmp, strlen(xmp)}, 0) == WEBP_MUX_OK &&
              WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    uint8_t *body = ok ? encoding_allocate_body(encoding, 1, file.size) : NULL;
    if (body)
        memcpy(body, file.bytes, file.size);
    WebPDataClear(&file);
    WebPMuxDelete(mux);
    return body || report_fail(encoding->report, "%s: out of memory while encoding the WebP", encoding->path);
}

bool encode_webp(Encoding *encoding) {
    int width = (int)encoding->picture->width, height = (int)encoding->picture->height;
    uint8_t *encoded = NULL;
    size_t size = (encoding->channels == 4 ? WebPEncodeRGBA : WebPEncodeRGB)(
        encoding->levels, width, height, width * (int)encoding->channels, QUALITY, &encoded);
    if (!size)
        return report_fail(encoding->report, "%s: the picture is too large for the WebP encoder, or for the memory",
                           encoding->path);
    bool ok = add_webp_comment(encoding, (WebPData){encoded, size});
    WebPFree(encoded);
    return ok;
}
