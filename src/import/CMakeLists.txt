pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET spng libjpeg libwebp)

add_library(fluence_json STATIC json.c)
target_link_libraries(fluence_json PUBLIC fluence_base PkgConfig::JANSSON)

add_library(fluence_image STATIC image.c)
target_link_libraries(fluence_image PUBLIC fluence_scene PRIVATE PkgConfig::IMAGE_CODECS)

add_subdirectory(gltf)

add_library(fluence_import INTERFACE)
target_link_libraries(fluence_import INTERFACE fluence_gltf)
