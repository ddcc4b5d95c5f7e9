# The language, the warnings and the sanitizers.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Inside another project, that project chooses the optimization.
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    # Assertions guard against our own bugs and cost little, so release builds keep them.
    set(CMAKE_C_FLAGS_RELEASE "-O2")
    set(CMAKE_CXX_FLAGS_RELEASE "-O2")
endif()
if(SINEW_WERROR)
    if(NOT MSVC)
        add_compile_options(-Werror)
    endif()
endif()

if(MSVC)
    # Left out: constant conditions, and conversions that GCC's -Wall -Wextra allows too.
    add_compile_options(/W4 /utf-8 /fp:precise /wd4127 /wd4244 /wd4267 /wd4305)
    add_compile_definitions(_UCRT_NOISY_NAN) # keeps NAN a constant
else()
    # Fused multiply-add would make the output's bytes depend on the processor.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wno-missing-field-initializers
                        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                        -ffp-contract=off -fno-math-errno)
endif()
if(WIN32)
    add_compile_definitions(_WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
endif()
if(MINGW)
    # msvcrt's own printf and strtod round wrongly. Windows aligns the stack to 16 bytes, which GCC forgets for AVX.
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
    add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>)
endif()
if(SINEW_SANITIZE OR SINEW_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
    add_compile_definitions(SN_SANITIZE)
    add_link_options(${sanitizers})
    # With clang, the library that the tests run is also the one that the fuzzers steer through.
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        set(with_fuzzers ON)
        add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
        # Like the stack's depth, the paths through these depend on addresses, which would keep a run from repeating.
        set_source_files_properties(src/base/arena.c src/base/map.c PROPERTIES COMPILE_OPTIONS
                                    -fno-sanitize=fuzzer-no-link)
        if(NOT SINEW_FUZZ)
            add_compile_options(-fno-sanitize-coverage=trace-cmp,indirect-calls)
        endif()
    endif()
    # Optimizing sanitized code takes three times as long as compiling it, which only a long run wins back.
    add_compile_options($<IF:$<BOOL:${SINEW_FUZZ}>,-O1,-O0>)
endif()
