add_library(fluence_render STATIC camera.c frame.c output.c renderer.c resolve.c sampling.c)
target_compile_definitions(fluence_render PRIVATE FLUENCE_VERSION="${PROJECT_VERSION}")
target_link_libraries(fluence_render PUBLIC fluence_import fluence_device fluence_film)
