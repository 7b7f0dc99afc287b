add_library(fluence_bvh STATIC binary.c bvh.c collapse.c encode.c forest.c layout.c reference.c reinsert.c slot_order.c split.c)
target_link_libraries(fluence_bvh PUBLIC fluence_base fluence_kernel)
