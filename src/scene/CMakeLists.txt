add_library(fluence_scene STATIC scene.c transform.c)
target_link_libraries(fluence_scene PUBLIC fluence_base fluence_kernel)
