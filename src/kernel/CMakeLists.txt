add_library(fluence_kernel INTERFACE)
target_include_directories(fluence_kernel INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fluence_kernel INTERFACE m)
