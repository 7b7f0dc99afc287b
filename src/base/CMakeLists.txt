add_library(fluence_base STATIC arena.c cancel.c file.c memory.c output_file.c printable.c processor.c report.c text.c
                                threads.c)
target_include_directories(fluence_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fluence_base PUBLIC Threads::Threads m)
