fluence_test(base SOURCES test_base.c LIBRARIES fluence_base)
fluence_test(output_file SOURCES test_output_file.c LIBRARIES fluence_base)

find_program(FLUENCE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME layering COMMAND ${FLUENCE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layering.py)
