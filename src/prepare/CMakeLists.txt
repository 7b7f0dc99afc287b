add_library(fluence_prepare STATIC distribution.c environment.c frame.c geometry.c light_tree.c lights.c materials.c media.c mesh_copy.c
                                   prepare.c tangents.c textures.c)
target_sources(fluence_prepare PRIVATE exit_pupil.c lens.c)
target_link_libraries(fluence_prepare PUBLIC fluence_scene)
