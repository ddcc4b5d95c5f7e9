# The library, in its static and shared forms.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|server)/[^/]*$")
list(FILTER library_sources EXCLUDE REGEX "_${foreign_system}\\.c$")

function(sinew_embed_stock files header symbol)
    file(GLOB paths CONFIGURE_DEPENDS ${files})
    add_custom_command(OUTPUT ${symbol}s.c DEPENDS ${paths} tools/embed_stock.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DFILES=${PROJECT_SOURCE_DIR}/${files} -DHEADER=${header}
                               -DSYMBOL=${symbol} -DOUTPUT=${symbol}s.c
                               -P ${PROJECT_SOURCE_DIR}/tools/embed_stock.cmake)
    set(library_sources ${library_sources} ${symbol}s.c PARENT_SCOPE)
endfunction()
sinew_embed_stock(src/rig/stock/*.rig rig/stock.h sn_stock_file)
sinew_embed_stock(src/batch/project/stock/*.json batch/project/stock_recipes.h sn_stock_recipe)

# A choice between two numbers becomes a vector instruction only if both may be worked out. No result changes.
file(GLOB_RECURSE lane_sources CONFIGURE_DEPENDS src/*_lanes.c)
if(NOT MSVC)
    set_source_files_properties(${lane_sources} PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-ftree-vectorize")
    # Packing one quaternion's parts into vectors costs more in shuffles and stalled loads than it saves.
    file(GLOB pose_sources CONFIGURE_DEPENDS src/math/*.c src/scene/*.c src/motion/retarget/*.c)
    list(REMOVE_ITEM pose_sources ${lane_sources})
    set_source_files_properties(${pose_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# Adds to a target the text of the files that match: page.css is sn_embedded_page_css.
function(sinew_embed_text target)
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
    foreach(path IN LISTS paths)
        get_filename_component(name ${path} NAME)
        string(MAKE_C_IDENTIFIER sn_embedded_${name} symbol)
        file(READ ${path} digits HEX)
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," letters "${digits}")
        file(CONFIGURE OUTPUT embedded/${symbol}.c CONTENT "const char ${symbol}[] = {${letters} 0};\n")
        target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
    endforeach()
endfunction()

add_library(sinew_objects OBJECT ${library_sources})
sinew_embed_text(sinew_objects src/*.css src/*.js src/*.xml)
target_include_directories(sinew_objects PUBLIC include src .)
target_compile_definitions(sinew_objects PUBLIC SN_VERSION="${PROJECT_VERSION}")
target_link_libraries(sinew_objects PUBLIC sinew_runtime sinew_dependencies)
set_target_properties(sinew_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(sinew_library STATIC)
add_library(sinew::static ALIAS sinew_library)
set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew EXPORT_NAME static)
target_link_libraries(sinew_library PRIVATE $<BUILD_INTERFACE:sinew_objects> sinew_runtime)

# A project in C alone would not know to link what our one C++ file needs.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_libraries ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
if(NOT PROJECT_IS_TOP_LEVEL)
    target_link_libraries(sinew_library PRIVATE ${cxx_libraries})
endif()

# The interface only ever grows, so the number in the library's name stays, whatever the version.
add_library(sinew_shared SHARED)
add_library(sinew::sinew ALIAS sinew_shared)
set_target_properties(sinew_shared PROPERTIES OUTPUT_NAME sinew EXPORT_NAME sinew SOVERSION 0)
target_link_libraries(sinew_shared PRIVATE sinew_objects)

foreach(target sinew_library sinew_shared)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

# The static library with its private headers, for our own programs.
add_library(sinew_internals INTERFACE)
target_link_libraries(sinew_internals INTERFACE sinew_library sinew_objects)

# The shared library exports what the public headers declare, and nothing else.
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
endif()
