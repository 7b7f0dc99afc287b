/* JPEG and WebP. */
#include "film/encoder.h"

#include <string.h>
#include <turbojpeg.h>
#include <webp/encode.h>

enum {
    QUALITY = 95
};

/* Colour is kept at full resolution: a render's edges are sharper than a photograph's. */
bool encode_jpeg(Encoding *encoding) {
    int width = (int)encoding->picture->width, height = (int)encoding->picture->height;
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    uint8_t *body = encoding_allocate_body(encoding, 1, size);
    if (!body)
        return false;
    tjhandle compressor = tjInitCompress();
    bool ok = compressor && tjCompress2(compressor, encoding->levels, width, 0, height, TJPF_RGB, &body, &size,
                                        TJSAMP_444, QUALITY, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) == 0;
    if (!ok)
        report_set_error(encoding->report, "%s: cannot encode the JPEG: %s", encoding->path,
                         tjGetErrorStr2(compressor));
    tjDestroy(compressor);
    encoding->parts[0].size = size;
    return ok;
}

bool encode_webp(Encoding *encoding) {
    int width = (int)encoding->picture->width, height = (int)encoding->picture->height;
    uint8_t *encoded = NULL;
    size_t size = WebPEncodeRGB(encoding->levels, width, height, width * 3, QUALITY, &encoded);
    if (!size)
        return report_fail(encoding->report, "%s: the picture is too large for the WebP encoder", encoding->path);
    uint8_t *body = encoding_allocate_body(encoding, 1, size);
    if (body)
        memcpy(body, encoded, size);
    WebPFree(encoded);
    return body != NULL;
}
