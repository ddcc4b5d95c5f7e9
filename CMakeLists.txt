cmake_minimum_required(VERSION 3.20)
project(sinew VERSION 0.1.0 LANGUAGES C CXX)

option(SINEW_TESTS "Build the tests" OFF)
option(SINEW_SANITIZE "Build with ASan and UBSan; clang adds the libFuzzer targets" OFF)
option(SINEW_FUZZ "Build the libFuzzer targets for long runs: optimized, and tracing comparisons; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions guard against our own bugs and cost little, so release builds keep them.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

if(MSVC)
    add_compile_options(/W4 /WX /utf-8)
else()
    # Fused multiply-add would make the output's bytes depend on the processor.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Werror -Wno-missing-field-initializers
                        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                        -ffp-contract=off -fno-math-errno)
endif()
if(SINEW_SANITIZE OR SINEW_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
    add_compile_definitions(SN_SANITIZE)
    add_link_options(${sanitizers})
    # With clang, the library that the tests run is also the one that the fuzzers steer through.
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        set(with_fuzzers ON)
        add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
        # Like the stack's depth, the paths through these depend on addresses, which would keep a run from repeating.
        set_source_files_properties(src/base/arena.c src/base/map.c PROPERTIES COMPILE_OPTIONS
                                    -fno-sanitize=fuzzer-no-link)
        if(NOT SINEW_FUZZ)
            add_compile_options(-fno-sanitize-coverage=trace-cmp,indirect-calls)
        endif()
    endif()
    # Optimizing sanitized code takes three times as long as compiling it, which only a long run wins back.
    add_compile_options($<IF:$<BOOL:${SINEW_FUZZ}>,-O1,-O0>)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET expat jansson libdeflate liblo libxxhash stb)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet-float64)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

function(embed_stock files header symbol)
    file(GLOB paths CONFIGURE_DEPENDS ${files})
    add_custom_command(OUTPUT ${symbol}s.c DEPENDS ${paths} tools/embed_stock.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DFILES=${PROJECT_SOURCE_DIR}/${files} -DHEADER=${header}
                               -DSYMBOL=${symbol} -DOUTPUT=${symbol}s.c
                               -P ${PROJECT_SOURCE_DIR}/tools/embed_stock.cmake)
    set(library_sources ${library_sources} ${symbol}s.c PARENT_SCOPE)
endfunction()
embed_stock(src/rig/stock/*.rig rig/stock.h sn_stock_file)
embed_stock(src/batch/project/stock/*.json batch/project/stock_recipes.h sn_stock_recipe)

# A choice between two numbers becomes a vector instruction only if both may be worked out. No result changes.
file(GLOB_RECURSE lane_sources CONFIGURE_DEPENDS src/*_lanes.c)
if(NOT MSVC)
    set_source_files_properties(${lane_sources} PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-ftree-vectorize")
    # Packing one quaternion's parts into vectors costs more in shuffles and stalled loads than it saves.
    file(GLOB pose_sources CONFIGURE_DEPENDS src/math/*.c src/scene/*.c src/motion/retarget/*.c)
    list(REMOVE_ITEM pose_sources ${lane_sources})
    set_source_files_properties(${pose_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# A page's style sheet or script becomes text in the program: page.css is sn_embedded_page_css.
file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS src/*.css src/*.js src/*.xml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded_files})
foreach(path IN LISTS embedded_files)
    get_filename_component(name ${path} NAME)
    string(MAKE_C_IDENTIFIER sn_embedded_${name} symbol)
    file(READ ${path} digits HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," letters "${digits}")
    file(CONFIGURE OUTPUT embedded/${symbol}.c CONTENT "const char ${symbol}[] = {${letters} 0};\n")
    list(APPEND library_sources ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
endforeach()

# The web UI's page is bundled into one C file. Its packages come from `npm ci --prefix web`.
find_program(NODE node REQUIRED)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/src/*)
add_custom_command(OUTPUT page.c DEPENDS ${page_sources} web/index.html web/build.mjs web/package-lock.json VERBATIM
                   COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/web/build.mjs ${PROJECT_BINARY_DIR}/page.c)
list(APPEND library_sources ${PROJECT_BINARY_DIR}/page.c)

# What a game links. Its header is "sinew_clip.h" to a game, and "runtime/sinew_clip.h" to the rest of sinew.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
add_library(sinew_runtime STATIC ${runtime_sources})
target_include_directories(sinew_runtime INTERFACE . runtime)
target_link_libraries(sinew_runtime PUBLIC $<$<NOT:$<BOOL:${MSVC}>>:m>)

add_library(sinew_library STATIC ${library_sources})
set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew)
target_include_directories(sinew_library PUBLIC include src)
target_compile_definitions(sinew_library PUBLIC SN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_library PUBLIC sinew_runtime PRIVATE PkgConfig::BULLET)
target_link_libraries(sinew_library PUBLIC PkgConfig::DEPENDENCIES Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(sinew ${cli_sources})
find_library(CIVETWEB civetweb REQUIRED)
target_link_libraries(sinew PRIVATE sinew_library ${CIVETWEB})

# The generated mannequin and actor serve the demo, the tests and the benchmarks.
file(GLOB sample_sources CONFIGURE_DEPENDS examples/samples/*.c)
add_library(sinew_samples STATIC ${sample_sources})
target_include_directories(sinew_samples PUBLIC examples)
target_link_libraries(sinew_samples PUBLIC sinew_library)

file(GLOB example_programs CONFIGURE_DEPENDS examples/*.c bench/*.c)
foreach(source IN LISTS example_programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE sinew_samples)
endforeach()

if(SINEW_TESTS OR SINEW_FUZZ)
    enable_testing()
    add_subdirectory(tests)
endif()
