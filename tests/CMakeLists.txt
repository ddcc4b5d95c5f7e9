pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.[ch])
add_library(test_support STATIC ${support_sources})
set_target_properties(test_support PROPERTIES LINKER_LANGUAGE C)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC FIXTURE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(test_support PUBLIC sinew_samples PkgConfig::CMOCKA)

# tests/scene/curve_test.c becomes the program and the test scene_curve_test.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source IN LISTS test_sources)
    string(REGEX REPLACE "\\.c$" "" name ${source})
    string(REPLACE "/" "_" name ${name})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
