# What makes sinew.exe and sinew.dll whole on Windows: their names, resources and stack, and no DLL to ship beside them.
enable_language(RC)

function(add_resources target file type)
    set(resources ${PROJECT_BINARY_DIR}/${target}.rc)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/sinew.rc.in ${resources} @ONLY)
    target_sources(${target} PRIVATE ${resources})
endfunction()

# The import library takes the name sinew.lib, and the program's own debug file sinew.pdb.
set_target_properties(sinew_shared PROPERTIES PREFIX "" PDB_NAME sinew_dll)
if(MSVC)
    set_target_properties(sinew_library PROPERTIES OUTPUT_NAME sinew_static)
endif()
add_resources(sinew_shared sinew.dll VFT_DLL)
set(binaries sinew_shared)

if(SINEW_PROGRAM)
    add_resources(sinew sinew.exe VFT_APP)
    set(stack_bytes 8388608) # as on Linux; Windows gives a program 1 MB
    if(MSVC)
        target_link_options(sinew PRIVATE /STACK:${stack_bytes} /MANIFEST:NO)
    else()
        target_link_options(sinew PRIVATE LINKER:--stack,${stack_bytes})
    endif()
    list(APPEND binaries sinew)
endif()

if(MINGW)
    foreach(binary IN LISTS binaries)
        target_link_options(${binary} PRIVATE -static LINKER:--gc-sections,--no-insert-timestamp)
    endforeach()
endif()
