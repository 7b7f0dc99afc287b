add_executable(bvh_quality bvh_quality.c)
target_link_libraries(bvh_quality PRIVATE fluence_bvh fluence_import fluence_prepare)

add_executable(interfaces interfaces.c)
target_link_libraries(interfaces PRIVATE fluence_shared m)

add_executable(viewer_speed viewer.c)
target_link_libraries(viewer_speed PRIVATE fluence_viewer_engine)
