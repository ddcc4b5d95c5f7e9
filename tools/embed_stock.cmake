# Writes stock files as C arrays, in the list <SYMBOL>s that HEADER declares:
# cmake -DFILES=src/rig/stock/*.rig -DHEADER=rig/stock.h -DSYMBOL=sn_stock_file -DOUTPUT=x.c -P embed_stock.cmake
file(GLOB paths ${FILES})
set(arrays "")
set(entries "")
foreach(path IN LISTS paths)
    get_filename_component(name ${path} NAME_WE)
    string(MAKE_C_IDENTIFIER ${name}_text array)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
    string(APPEND arrays "static const uint8_t ${array}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", {${array}, sizeof ${array} - 1}},\n")
endforeach()
list(LENGTH paths count)
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n${arrays}const sn_stock_file ${SYMBOL}s[] = {\n${entries}};\n"
                     "const int ${SYMBOL}_count = ${count};\n")
