# Finds the outside libraries. sinew_dependencies is what the library links, and sinew_civetweb what the server does.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET expat jansson libdeflate libxxhash stb)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet-float64)

add_library(sinew_dependencies INTERFACE)
target_link_libraries(sinew_dependencies INTERFACE PkgConfig::DEPENDENCIES PkgConfig::BULLET Threads::Threads
                                                   $<$<NOT:$<BOOL:${MSVC}>>:m>)

if(SINEW_PROGRAM)
    find_library(CIVETWEB civetweb REQUIRED)
    add_library(sinew_civetweb INTERFACE)
    target_link_libraries(sinew_civetweb INTERFACE ${CIVETWEB})
endif()
