add_executable(fluence_manual bash.c fish.c main.c man.c zsh.c)
target_include_directories(fluence_manual PRIVATE ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(fluence_manual PRIVATE fluence_options)

set(files fluence.1 fluence.bash fluence.fish fluence.zsh)
foreach(file ${files})
  add_custom_command(OUTPUT ${file} COMMAND fluence_manual ${file} DEPENDS fluence_manual)
endforeach()
add_custom_target(manual ALL DEPENDS ${files})
