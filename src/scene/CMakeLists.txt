add_library(fluence_scene STATIC bounds.c changes.c ground.c normalize.c prescription.c scene.c studio.c transform.c view.c)
target_link_libraries(fluence_scene PUBLIC fluence_base fluence_kernel)
