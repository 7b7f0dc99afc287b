#include "import/spelling.h"

#include "base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_WORD = 32
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower_l((unsigned char)a, c_locale()) == tolower_l((unsigned char)b, c_locale());
}

/* Insertions, deletions, replacements and swaps of neighbours (the optimal string alignment distance). */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                  cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

const char *spelling_nearest(const char *typed, const char *const *known) {
    const char *nearest = NULL;
    size_t typed_length = strlen(typed), least = LONGEST_WORD + 1;
    for (; *known && typed_length <= LONGEST_WORD; known++) {
        size_t length = smaller(strlen(*known), LONGEST_WORD), shared = smaller(length, typed_length);
        size_t distance = edit_distance(typed, typed_length, *known, length);
        /* One may be short for the other, as ROTAT is for ROTATION. */
        bool close = distance <= length / 3 || (shared >= 3 && strncasecmp_l(typed, *known, shared, c_locale()) == 0);
        if (close && distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}
