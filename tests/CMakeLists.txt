pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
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

# End-to-end tests run the programs. Debian's numpy belongs to its own Python, which need not be the first on the path.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB_RECURSE script_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*_test.py python/*_test.py
     tools/*_test.py)
if(SINEW_SANITIZE)
    list(REMOVE_ITEM script_tests cli/slurm_test.py) # it mostly waits for Slurm
    list(FILTER script_tests EXCLUDE REGEX ^python/) # Python cannot load a sanitized library; tests/library covers it
endif()
foreach(script IN LISTS script_tests)
    string(REGEX REPLACE "\\.py$" "" name ${script})
    string(REPLACE "/" "_" name ${name})
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR}/${script} DIRECTORY)
    get_filename_component(module ${script} NAME_WE)
    add_test(NAME ${name} COMMAND ${TEST_PYTHON} -B -m unittest ${module} WORKING_DIRECTORY ${folder})
    set(environment SINEW=$<TARGET_FILE:sinew> SINEW_BUILD=${PROJECT_BINARY_DIR} SINEW_SANITIZE=${SINEW_SANITIZE})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "test is skipped: ")
endforeach()

# Playwright drives the web UI in Chromium. The server's own tests cover it under the sanitizers.
file(GLOB page_tests CONFIGURE_DEPENDS ui/*_test.js)
foreach(script IN LISTS page_tests)
    get_filename_component(name ${script} NAME_WE)
    if(NOT SINEW_SANITIZE)
        add_test(NAME ui_${name} COMMAND ${NODE} ${script})
        set_tests_properties(ui_${name} PROPERTIES ENVIRONMENT SINEW_BUILD=${PROJECT_BINARY_DIR})
    endif()
endforeach()

add_subdirectory(fuzz EXCLUDE_FROM_ALL)

# determinism_test.py builds this in several ways; here it is built for the linters' sake.
add_executable(pinned_hash EXCLUDE_FROM_ALL runtime/pinned_hash.c)
target_link_libraries(pinned_hash PRIVATE sinew_runtime)
