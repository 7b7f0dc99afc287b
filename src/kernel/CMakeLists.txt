add_executable(albedo_generator albedo_generator.c)
target_include_directories(albedo_generator PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(albedo_generator PRIVATE m)
add_custom_command(OUTPUT albedo_tables.c COMMAND albedo_generator albedo_tables.c DEPENDS albedo_generator)

add_library(fluence_kernel STATIC ${CMAKE_CURRENT_BINARY_DIR}/albedo_tables.c)
target_include_directories(fluence_kernel PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fluence_kernel PUBLIC m)
