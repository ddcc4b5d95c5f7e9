# Inside another project: undoes, for this folder alone, those of its settings that would break sinew.
set(CMAKE_UNITY_BUILD OFF) # files reuse the names of static functions
set(CMAKE_C_VISIBILITY_PRESET default) # the linker picks the exports
add_compile_options($<IF:$<BOOL:${MSVC}>,/fp:precise,-fno-fast-math>)

# Only what the parent links is built.
if(NOT SINEW_INSTALL AND NOT SINEW_PROGRAM)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
