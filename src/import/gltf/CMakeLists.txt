pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(fluence_json_read STATIC ../json_read.c)
target_link_libraries(fluence_json_read PUBLIC fluence_base PkgConfig::JANSSON)

add_library(fluence_gltf STATIC ../json_read.c)
target_link_libraries(fluence_gltf PUBLIC fluence_scene PRIVATE fluence_json_read)
