add_library(fluence_prepare STATIC distribution.c environment.c exit_pupil.c frame.c geometry.c lens.c light_tree.c lights.c
                                   materials.c media.c mesh_copy.c prepare.c tangents.c textures.c)
target_link_libraries(fluence_prepare PUBLIC fluence_scene)
