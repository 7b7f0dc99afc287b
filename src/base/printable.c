/* Names come from users' files, and must neither break a line nor steer a terminal. */
#include <fluence/report.h>

#define NOT_UTF8 UINT32_MAX

/* The character at `*text`, which moves past it; or past one byte that starts none. */
static uint32_t take_character(const unsigned char **text) {
    static const uint32_t LEAST[] = {0x80, 0x800, 0x10000};
    uint32_t lead = *(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead >= 0xf8)
        return NOT_UTF8;
    uint32_t more = 1 + (lead >= 0xe0) + (lead >= 0xf0), character = lead & 0x3fu >> more;
    for (uint32_t i = 0; i < more; i++) {
        if (((*text)[i] & 0xc0) != 0x80)
            return NOT_UTF8;
        character = character << 6 | ((*text)[i] & 0x3f);
    }
    if (character < LEAST[more - 1] || character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff))
        return NOT_UTF8;
    *text += more;
    return character;
}

static bool is_printable(uint32_t c) {
    bool controls = c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029;
    bool sets_direction =
        c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !controls && !sets_direction && c != NOT_UTF8;
}

void fluence_make_printable(char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const unsigned char *start = next;
        if (!is_printable(take_character(&next)))
            *text++ = '?';
        else
            while (start < next)
                *text++ = (char)*start++;
    }
    *text = '\0';
}
