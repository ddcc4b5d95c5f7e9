# Builds what sinew uses of each outside library, from the source packages that ../fetch-sources has unpacked.
set(from ${SINEW_LIBRARY_SOURCES})
set(made ${CMAKE_CURRENT_BINARY_DIR})
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-w;-ffp-contract=off;-fno-math-errno;-ffunction-sections")
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)

# outside_library(NAME FOLDER FILES..): the headers lie in FOLDER, and the files are named from there.
function(outside_library name folder)
    list(TRANSFORM ARGN PREPEND ${folder}/ REGEX "^[^/]")
    add_library(${name} STATIC ${ARGN})
    target_include_directories(${name} SYSTEM PUBLIC ${folder} ${made})
endfunction()

outside_library(bullet ${from}/bullet/src btBulletCollisionAll.cpp btBulletDynamicsAll.cpp btLinearMathAll.cpp)
target_compile_definitions(bullet PUBLIC BT_USE_DOUBLE_PRECISION PRIVATE NDEBUG)

outside_library(civetweb ${from}/civetweb/include ../src/civetweb.c)
target_compile_definitions(civetweb PUBLIC CIVETWEB_API= PRIVATE NDEBUG NO_SSL NO_CGI NO_FILES NO_CACHING)
target_link_libraries(civetweb PRIVATE winpthread ws2_32) # the first for its clock

outside_library(deflate ${from}/libdeflate lib/adler32.c lib/crc32.c lib/deflate_compress.c lib/deflate_decompress.c
                lib/utils.c lib/x86/cpu_features.c lib/zlib_compress.c lib/zlib_decompress.c)

file(CONFIGURE OUTPUT expat_config.h
     CONTENT "#define BYTEORDER 1234\n#define XML_CONTEXT_BYTES 1024\n#define XML_DTD 1\n#define XML_GE 1\n")
outside_library(expat ${from}/expat/expat/lib xmlparse.c xmlrole.c xmltok.c)
target_compile_definitions(expat PUBLIC XML_STATIC)

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
    set(json_have_${feature} 1)
endforeach()
configure_file(${from}/jansson/src/jansson_config.h.in jansson_config.h)
file(CONFIGURE OUTPUT jansson_private_config.h
     CONTENT "#define HAVE_STDINT_H 1\n#define HAVE_ATOMIC_BUILTINS 1\n#define USE_WINDOWS_CRYPTOAPI 1\n")
file(GLOB jansson_sources ${from}/jansson/src/*.c)
outside_library(jansson ${from}/jansson/src ${jansson_sources})
target_compile_definitions(jansson PRIVATE HAVE_CONFIG_H)

outside_library(stb ${from}/libstb ${CMAKE_CURRENT_SOURCE_DIR}/stb_image.c)
outside_library(xxhash ${from}/xxhash xxhash.c)

# mingw-w64's own mathematics runs on the x87 unit, whose precision each thread and each host program sets for itself,
# and takes the rest from whichever msvcrt.dll is there. musl's gives the same bits on every Windows. Bullet needs it;
# sinew has its own functions, but for the exact ones.
set(functions
    __cos __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow __rem_pio2 __rem_pio2_large __sin __tan
    acos asin atan atan2 ceil cos exp_data floor fmod frexp ldexp log10 pow pow_data remainder remquo round scalbn sin
    sincos tan)
list(TRANSFORM functions REPLACE ".+" "${from}/musl/src/math/\\0.c")
file(CONFIGURE OUTPUT musl/endian.h CONTENT "#define __LITTLE_ENDIAN 1234\n#define __BYTE_ORDER 1234\n")
file(CONFIGURE OUTPUT musl/features.h CONTENT "#define hidden\n#define weak_alias(old, new)\n")
configure_file(${from}/musl/src/internal/libm.h musl/libm.h COPYONLY)
configure_file(${from}/musl/arch/generic/fp_arch.h musl/fp_arch.h COPYONLY)
add_library(musl_math STATIC ${functions} least_and_most.c)
target_include_directories(musl_math PRIVATE ${made}/musl)
target_compile_options(musl_math PRIVATE -include features.h -frounding-math)
target_link_libraries(bullet PRIVATE musl_math)
