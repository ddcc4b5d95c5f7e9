# Finds the packages of vcpkg.json, for a build on Windows itself. No test covers this route.
foreach(package Bullet expat jansson libdeflate xxHash)
    find_package(${package} CONFIG REQUIRED)
endforeach()
if(SINEW_PROGRAM)
    find_package(civetweb CONFIG REQUIRED)
    set(CIVETWEB civetweb::civetweb)
endif()

# vcpkg has only stb's headers.
find_package(Stb REQUIRED)
add_library(sinew_stb STATIC packaging/windows/libraries/stb_image.c)
target_include_directories(sinew_stb SYSTEM PUBLIC ${Stb_INCLUDE_DIR})

add_library(sinew_bullet INTERFACE)
target_link_libraries(sinew_bullet INTERFACE ${BULLET_LIBRARIES})
target_compile_definitions(sinew_bullet INTERFACE BT_USE_DOUBLE_PRECISION)

set(deflate libdeflate::libdeflate_static)
if(NOT TARGET ${deflate})
    set(deflate libdeflate::libdeflate_shared)
endif()
set(libraries sinew_bullet sinew_stb ${deflate} expat::expat jansson::jansson xxHash::xxhash)
