/* Puts the PTX of programs.cu into the binary, as the string optix_programs. */
__asm__(".pushsection .rodata\n"
        ".globl optix_programs\n"
        ".hidden optix_programs\n"
        "optix_programs:\n"
        ".incbin \"" OPTIX_PROGRAMS_FILE "\"\n"
        ".byte 0\n"
        ".popsection\n");
