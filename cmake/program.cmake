# The program, with its web server and page; the examples and the benchmarks.

# The web UI's page is bundled into one C file. Its packages come from `npm ci --prefix web`.
find_program(NODE node REQUIRED)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/src/*)
add_custom_command(OUTPUT page.c DEPENDS ${page_sources} web/index.html web/build.mjs web/package-lock.json VERBATIM
                   COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/web/build.mjs ${PROJECT_BINARY_DIR}/page.c)

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c src/server/*.c)
add_executable(sinew ${program_sources} ${PROJECT_BINARY_DIR}/page.c)
target_link_libraries(sinew PRIVATE sinew_internals sinew_civetweb)
sinew_embed_text(sinew src/cli/shells/*)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# The generated mannequin and actor serve the demo, the tests and the benchmarks.
file(GLOB sample_sources CONFIGURE_DEPENDS examples/samples/*.c)
add_library(sinew_samples STATIC ${sample_sources})
target_include_directories(sinew_samples PUBLIC examples)
target_link_libraries(sinew_samples PUBLIC sinew_internals)

file(GLOB example_programs CONFIGURE_DEPENDS examples/*.c bench/*.c)
foreach(source IN LISTS example_programs)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE sinew_samples)
endforeach()
