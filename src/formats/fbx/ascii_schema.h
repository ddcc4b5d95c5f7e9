/* What ASCII files leave unsaid: the binary type of each value. The Autodesk SDK misreads many under any other. */
#pragma once

#include "formats/fbx/record.h"

typedef struct sn_fbx_escape {
    char character;
    const char *spelling;
} sn_fbx_escape;

enum { SN_FBX_ESCAPE_COUNT = 3 };
extern const sn_fbx_escape sn_fbx_escapes[SN_FBX_ESCAPE_COUNT];

/* NULL for a character that stands for itself. */
const char *sn_fbx_escaped(char character);

/* Past some 8000 characters of a line, the SDK takes braces in text for the file's own, and reads the file as empty. */
enum { SN_FBX_LONGEST_BRACED_TEXT = 7000 };

/* Whether the character can be in a name or a value without quotes. */
static inline bool sn_fbx_is_word_part(char c) {
    return (unsigned char)c > ' ' && c != ',' && c != ':' && c != ';' && c != '{' && c != '}' && c != '"' && c != '*';
}

/* Whether a record of a binary file would read back from ASCII, apart from its array's items. */
bool sn_fbx_has_ascii_form(sn_arena *arena, const sn_fbx_record *record);

/* The type of an array in a record of that name. */
char sn_fbx_array_type(sn_bytes name);

/* Whether a record is such an array in FBX 7, and a plain list of values in FBX 6100. */
bool sn_fbx_is_listed_array(sn_bytes name);

/* Whether such an array's floats are written as the integers that have the same bits. The SDK goes by
 * the KeyVer of their curve, whatever the version of the file. */
bool sn_fbx_spells_float_bits(sn_bytes name, int64_t key_version);

/* Turns a record's values, parsed as L, D, C and S by their looks, into those that a binary file would hold.
 * Returns their new count, or SN_NONE if what should be base64 is not. */
int sn_fbx_settle_types(sn_arena *arena, sn_bytes parent, sn_bytes name, sn_fbx_value *values, int count);
