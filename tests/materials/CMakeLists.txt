fluence_test(lobes SOURCES test_lobes.c recipes.c LIBRARIES test_support)
fluence_test(albedo_tables SOURCES test_albedo_tables.c recipes.c LIBRARIES test_support)
fluence_device_test(media SOURCES test_media.c)
fluence_device_test(shading SOURCES test_shading.c)
