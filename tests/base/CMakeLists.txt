fluence_test(base SOURCES test_base.c LIBRARIES fluence_base)
fluence_test(output_file SOURCES test_output_file.c LIBRARIES fluence_base)
