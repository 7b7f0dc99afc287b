fluence_test(tangents SOURCES test_tangents.c LIBRARIES fluence_prepare)
fluence_device_test(overlaps ONLY cpu.wide SOURCES test_overlaps.c)
