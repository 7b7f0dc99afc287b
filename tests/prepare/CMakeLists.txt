fluence_test(tangents SOURCES test_tangents.c LIBRARIES fluence_prepare)
