/* The panel's fonts. A character is added once it is first drawn, from whichever of the system's fonts has it. */
#pragma once

/* Call this with any text that is not the program's own. It returns the text. */
const char *fonts_need(const char *text);
bool fonts_lack_characters();
/* Between frames. The second font is the title's. */
void fonts_build(float pixels_a_point);
