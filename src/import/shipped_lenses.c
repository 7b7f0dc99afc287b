#include "import/shipped_lenses.h"

#include <stddef.h>

#define EMBED(symbol, file)                                                                                            \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" LENS_FOLDER "/" file "\"\n.byte 0\n.popsection\n");       \
    extern const char symbol[] __attribute__((visibility("hidden"))) /* NOLINT(bugprone-macro-parentheses) */

EMBED(gauss_text, "gauss.50mm.json");
EMBED(portrait_text, "portrait.85mm.json");

const ShippedLens SHIPPED_LENSES[] = {{"gauss.50mm", gauss_text}, {"portrait.85mm", portrait_text}, {NULL, NULL}};
