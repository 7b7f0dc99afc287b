pkg_check_modules(IMAGE_WRITERS REQUIRED IMPORTED_TARGET spng libturbojpeg libwebp)
pkg_check_modules(MAP_WRITERS REQUIRED IMPORTED_TARGET stb OpenEXR)

fluence_test(image SOURCES test_image.c LIBRARIES fluence_image PkgConfig::IMAGE_WRITERS)
fluence_test(environment_files SOURCES test_environment.c exr_samples.cpp LIBRARIES fluence_import PkgConfig::MAP_WRITERS)
fluence_test(scene_json SOURCES test_scene_json.c LIBRARIES fluence_import)
fluence_test(scene_load SOURCES test_load.c LIBRARIES fluence_import)
fluence_test(skim SOURCES test_skim.c LIBRARIES fluence_json)
