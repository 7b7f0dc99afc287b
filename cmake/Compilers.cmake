set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

# Contraction is off because watertight intersection depends on where products are rounded.
set(host_flags -Wall -Wextra -Wshadow -Wvla -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(FLUENCE_WERROR)
  list(APPEND host_flags -Werror)
endif()
if(FLUENCE_SANITIZE)
  foreach(language C CXX)
    string(APPEND CMAKE_${language}_FLAGS " -fsanitize=${FLUENCE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1")
  endforeach()
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
