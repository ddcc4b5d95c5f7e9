# The runtime, and the library in its static and shared forms.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|server)/[^/]*$")
list(FILTER library_sources EXCLUDE REGEX "_${foreign_system}\\.c$")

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

# What a game links. Its header is "sinew_clip.h" to a game, and "runtime/sinew_clip.h" to the rest of sinew.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
add_library(sinew_runtime STATIC ${runtime_sources})
target_include_directories(sinew_runtime INTERFACE . runtime)
target_link_libraries(sinew_runtime PUBLIC $<$<NOT:$<BOOL:${MSVC}>>:m>)

add_library(sinew_objects OBJECT ${library_sources})
target_include_directories(sinew_objects PUBLIC include src)
target_compile_definitions(sinew_objects PUBLIC SN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_objects PUBLIC sinew_runtime sinew_dependencies)
set_target_properties(sinew_runtime sinew_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(sinew_library STATIC)
set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew)
target_link_libraries(sinew_library PUBLIC sinew_objects)

add_library(sinew_shared SHARED)
set_target_properties(sinew_shared PROPERTIES OUTPUT_NAME sinew VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(sinew_shared PRIVATE sinew_objects)

# It exports what the public headers declare, and nothing else.
file(GLOB public_headers CONFIGURE_DEPENDS include/sinew/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
foreach(header IN LISTS public_headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "sinew_[a-z0-9_]+\\(" found "${text}")
    list(APPEND exports ${found})
endforeach()
list(TRANSFORM exports REPLACE "\\($" "")
list(REMOVE_DUPLICATES exports)
if(WIN32)
    list(JOIN exports "\n" lines)
    file(CONFIGURE OUTPUT sinew.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(sinew_shared PRIVATE ${PROJECT_BINARY_DIR}/sinew.def)
else()
    file(CONFIGURE OUTPUT sinew.map CONTENT "{ global: ${exports}; local: *; };\n")
    target_link_options(sinew_shared PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/sinew.map)
    set_target_properties(sinew_shared PROPERTIES LINK_DEPENDS ${PROJECT_BINARY_DIR}/sinew.map)
    target_compile_options(sinew_objects PRIVATE -fno-semantic-interposition)
    target_compile_options(sinew_runtime PRIVATE -fno-semantic-interposition)
endif()
