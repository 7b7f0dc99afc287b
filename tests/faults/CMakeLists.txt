fluence_device_test(extremes SOURCES test_extremes.c extreme_scene.c)
