pkg_check_modules(FILM_CODECS REQUIRED IMPORTED_TARGET zlib libturbojpeg libwebp OpenEXR)

add_library(fluence_film STATIC exr_writer.cpp film.c linear.c lossy.c png.c)
target_link_libraries(fluence_film PUBLIC fluence_base PRIVATE fluence_kernel PkgConfig::FILM_CODECS)
