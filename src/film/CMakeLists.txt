pkg_check_modules(FILM_CODECS REQUIRED IMPORTED_TARGET zlib libturbojpeg libwebp OpenEXR)

add_library(fluence_film STATIC denoise.c denoise_oidn.c exr_writer.cpp film.c linear.c lossy.c png.c sums.c)
target_link_libraries(fluence_film PUBLIC fluence_device PRIVATE PkgConfig::FILM_CODECS ${CMAKE_DL_LIBS})

# Where the scripts install Open Image Denoise. RPATH, not RUNPATH, which a sanitizer's dlopen does not see.
target_link_options(fluence_film INTERFACE "LINKER:--disable-new-dtags,-rpath,${PROJECT_SOURCE_DIR}/build-denoiser/lib")
