#include "fuzz/mutate.h"

#include "film/checkpoint.h"

#include <arpa/inet.h>
#include <float.h>
#include <xxhash.h>
#include <zlib.h>

enum {
    LARGEST_PART = 1 << 14
};

void mutation_replace(Mutation *mutation, size_t begin, size_t end, const void *bytes, size_t size) {
    size_t tail = mutation->size - end;
    if (begin + size + tail > mutation->capacity)
        return;
    memmove(mutation->data + begin + size, mutation->data + end, tail);
    memcpy(mutation->data + begin, bytes, size);
    mutation->size = begin + size + tail;
}

static uint32_t word_at(const uint8_t *address) {
    uint32_t word;
    memcpy(&word, address, sizeof word);
    return word;
}

static void set_word(uint8_t *address, uint32_t word) {
    memcpy(address, &word, sizeof word);
}

static void change_in_place(Mutation *mutation) {
    static const float FLOATS[] = {0,    1,     -1,    0.5f,    1e-6f,    1e-20f,   1e-42f,
                                   1e6f, 1e12f, 1e20f, FLT_MAX, -FLT_MAX, INFINITY, NAN};
    static const uint32_t WORDS[] = {1, 2, 3, 16, 255, 1 << 15, UINT16_MAX, 1 << 22, INT32_MAX, 1u << 31, UINT32_MAX};
    if (mutation->size < sizeof(uint32_t))
        return;
    uint8_t *word = mutation->data + 4 * mutation_pick(mutation, mutation->size / 4);
    size_t choice = mutation_pick(mutation, 3);
    if (choice == 0)
        word[mutation_pick(mutation, 4)] ^= (uint8_t)(1 << mutation_pick(mutation, 8));
    else
        set_word(word, choice == 1 ? float_to_bits(MUTATION_PICK(mutation, FLOATS)) : MUTATION_PICK(mutation, WORDS));
}

void mutate_bytes(Mutation *mutation) {
    if (mutation->blind && mutation->size && mutation_pick(mutation, 4))
        mutation->size = mutation->blind(mutation->data, mutation->size, mutation->capacity);
    else
        change_in_place(mutation);
}

/* ---- GLB ---- */

enum {
    GLB_LENGTH = 8,
    GLB_TEXT_LENGTH = 12,
    GLB_TEXT = 20
};

static bool is_glb(Bytes file) {
    return file.size >= GLB_TEXT && memcmp(file.data, "glTF", 4) == 0 &&
           word_at(file.data + GLB_TEXT_LENGTH) <= file.size - GLB_TEXT;
}

static Bytes gltf_text(Bytes file) {
    return is_glb(file) ? (Bytes){file.data + GLB_TEXT, word_at(file.data + GLB_TEXT_LENGTH)} : file;
}

void mutate_gltf(Mutation *mutation) {
    static uint8_t copy[LARGEST_PART];
    Bytes file = {mutation->data, mutation->size}, text = gltf_text(file);
    Mutation part = {copy,           text.size, sizeof copy, gltf_text(mutation->donor), {rng_bits(&mutation->rng)},
                     mutation->blind};
    size_t choice = mutation_pick(mutation, 32), begin = (size_t)(text.data - file.data), end = begin + text.size;
    if (choice == 0 || text.size > sizeof copy) {
        mutate_bytes(mutation);
    } else if (choice <= 8 && end < file.size) {
        part.data = mutation->data + end;
        part.size = file.size - end;
        change_in_place(&part);
    } else {
        memcpy(copy, text.data, text.size);
        mutate_json(&part);
        mutation_replace(mutation, begin, end, copy, part.size);
        if (begin) {
            set_word(mutation->data + GLB_LENGTH, (uint32_t)mutation->size);
            set_word(mutation->data + GLB_TEXT_LENGTH, (uint32_t)(text.size + mutation->size - file.size));
        }
    }
}

/* ---- Checkpoints ---- */

void mutate_checkpoint(Mutation *mutation) {
    Mutation header = *mutation;
    header.size = sizeof(CheckpointHeader);
    if (mutation->size > header.size && mutation_pick(mutation, 4) == 0)
        change_in_place(&header);
    else
        mutate_bytes(mutation);
    uint64_t checksum = 0;
    if (mutation->size < sizeof checksum)
        return;
    checksum = XXH3_64bits(mutation->data, mutation->size - sizeof checksum);
    memcpy(mutation->data + mutation->size - sizeof checksum, &checksum, sizeof checksum);
}

/* ---- PNG ---- */

enum {
    PNG_WIDTH = 16,
    PNG_HEIGHT = 20,
    PNG_COLOR_TYPE = 25,
    PNG_FIRST_CHUNK = 8,
    PNG_AFTER_HEADER = 33,
    PNG_CHUNK_FRAME = 12
};

/* Another size, with random rows to match, in two chunks. */
static void redraw_png(Mutation *mutation) {
    static uint8_t rows[LARGEST_PART], stream[2 * LARGEST_PART];
    uint32_t width = 1 + (uint32_t)mutation_pick(mutation, 140), channels = 3 + (uint32_t)mutation_pick(mutation, 2);
    size_t stride = 1 + width * channels, height = 1 + mutation_pick(mutation, uint_min(sizeof rows / stride, 80));
    memset(rows, (int)mutation_pick(mutation, 256), sizeof rows);
    for (size_t y = 0; y < height; y++)
        rows[y * stride] = (uint8_t)mutation_pick(mutation, 5);
    uLongf size = sizeof stream;
    compress2(stream, &size, rows, stride * height, 1);
    set_word(mutation->data + PNG_WIDTH, htonl(width));
    set_word(mutation->data + PNG_HEIGHT, htonl((uint32_t)height));
    mutation->data[PNG_COLOR_TYPE] = channels == 3 ? 2 : 6;
    mutation->size = PNG_AFTER_HEADER;
    size_t cuts[] = {0, mutation_pick(mutation, size + 1), size};
    for (int i = 0; i < 2; i++) {
        uint32_t frame[3] = {htonl((uint32_t)(cuts[i + 1] - cuts[i])), word_at((const uint8_t *)"IDAT")};
        mutation_replace(mutation, mutation->size, mutation->size, frame, sizeof frame);
        mutation_replace(mutation, mutation->size - 4, mutation->size - 4, stream + cuts[i], cuts[i + 1] - cuts[i]);
    }
}

void mutate_png(Mutation *mutation) {
    if (mutation->size >= PNG_AFTER_HEADER && mutation_pick(mutation, 32) == 0)
        redraw_png(mutation);
    else
        mutate_bytes(mutation);
    for (size_t at = PNG_FIRST_CHUNK; at + PNG_CHUNK_FRAME <= mutation->size;) {
        uint32_t length = ntohl(word_at(mutation->data + at));
        if (length > mutation->size - at - PNG_CHUNK_FRAME)
            break;
        set_word(mutation->data + at + 8 + length, htonl((uint32_t)crc32(0, mutation->data + at + 4, length + 4)));
        at += PNG_CHUNK_FRAME + length;
    }
}
