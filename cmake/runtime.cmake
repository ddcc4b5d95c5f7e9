# What a game links.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
file(GLOB runtime_headers CONFIGURE_DEPENDS runtime/sinew_*.h)
add_library(sinew_runtime STATIC ${runtime_sources})
add_library(sinew::runtime ALIAS sinew_runtime)
set_target_properties(sinew_runtime PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
if(NOT MSVC)
    target_link_libraries(sinew_runtime PUBLIC m)
endif()
if(NOT WIN32)
    target_compile_options(sinew_runtime PRIVATE -fno-semantic-interposition)
endif()

# Its header is "sinew_clip.h" to a game, and "runtime/sinew_clip.h" to the rest of sinew.
if(PROJECT_IS_TOP_LEVEL)
    target_include_directories(sinew_runtime INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/.>
                                                       $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime>)
else()
    # The private headers beside these have names, such as world_state.h, that a game may well use.
    foreach(header IN LISTS runtime_headers)
        get_filename_component(name ${header} NAME)
        configure_file(${header} runtime_include/${name} COPYONLY)
    endforeach()
    target_include_directories(sinew_runtime INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/runtime_include>)
endif()
