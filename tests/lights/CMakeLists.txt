fluence_test(light_sampling SOURCES test_sampling.c LIBRARIES test_support)
fluence_device_test(lighting BRUTE SOURCES test_lighting.c)
