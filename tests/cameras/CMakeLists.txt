fluence_test(lens SOURCES test_lens.c LIBRARIES test_support)
fluence_test(camera_files SOURCES test_camera_files.c LIBRARIES test_support)
fluence_device_test(camera_pictures SOURCES test_pictures.c)
