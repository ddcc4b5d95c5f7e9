/* The tree of records that both encodings of FBX hold. Values are always kept in their binary form. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

#include <string.h>

/* `type` is FBX's letter: C, Y, I, L, F and D are numbers, S text, R bytes, and b, c, i, l, f and d arrays.
 * A value that is not there is all zero. */
typedef struct sn_fbx_value {
    char type;
    bool is_deflated;
    int count;       /* of an array's items */
    int64_t integer; /* a number of any type is read both ways */
    double number;
    sn_bytes bytes; /* of text, bytes or an array, as stored */
} sn_fbx_value;

typedef struct sn_fbx_record {
    sn_bytes name;
    sn_bytes values;
    sn_bytes text; /* in an ASCII file: the record as it stands there, with the comments and space before it */
    SN_LIST(const struct sn_fbx_record *) children;
    int value_count;
    bool has_block; /* braces or a closing null record, even around no children; the SDK drops objects without */
    bool is_draft;  /* made by a writer, so free to change; the records of a source are shared between threads */
} sn_fbx_record;

/* It brought blend shapes as deformers, and SN_FBX_KEY_VERSION. */
enum { SN_FBX_VERSION_OF_2012 = 7200 };

/* A whole file. */
typedef struct sn_fbx_tree {
    const sn_fbx_record *root; /* its children are the file's sections */
    int version;               /* 7400 is FBX 7.4 */
    bool is_binary;
    sn_bytes footer_id;      /* of a binary file, where it must match the FileId and CreationTime records */
    bool has_appended_files; /* binary 6100 files may embed some after the footer */
} sn_fbx_tree;

/* The byte order of the files is that of every machine that sinew runs on, so numbers are copied as they are. */
static inline uint32_t sn_fbx_load_u32(const uint8_t *bytes) {
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static inline bool sn_fbx_spells(sn_bytes bytes, const char *text) {
    return bytes.size == strlen(text) && (bytes.size == 0 || memcmp(bytes.data, text, bytes.size) == 0);
}

static inline bool sn_fbx_is_array(char type) {
    return type >= 'a';
}

/* Of a number, or of an array's item; 0 for any other letter. */
size_t sn_fbx_type_size(char type);

bool sn_fbx_is_number(char type);

/* One number, or one item of a plain array. */
sn_fbx_value sn_fbx_load_number(char type, const uint8_t *bytes);

/* Takes a value off the front of a record's values. False at their end, or if it is malformed. */
bool sn_fbx_take_value(sn_bytes *rest, sn_fbx_value *out);
void sn_fbx_skip_values(sn_bytes *rest, int count);

/* While a file is parsed: the children so far of each record that is open. */
typedef SN_LIST(const sn_fbx_record *) sn_fbx_pending;

/* Moves those from `first` on to their parent. */
static inline void sn_fbx_close_record(sn_arena *arena, sn_fbx_record *parent, sn_fbx_pending *pending, int first) {
    parent->children.count = pending->count - first;
    if (parent->children.count > 0) {
        parent->children.items = pending->items + first;
        SN_UNSHARE(arena, parent->children);
    }
    pending->count = first;
}

/* These take NULL for a record that is not there. */
int sn_fbx_child_count(const sn_fbx_record *parent);
int sn_fbx_child_index(const sn_fbx_record *parent, const char *name);
const sn_fbx_record *sn_fbx_child(const sn_fbx_record *parent, const char *name);
sn_fbx_value sn_fbx_value_at(const sn_fbx_record *record, int index);
sn_fbx_value sn_fbx_child_value(const sn_fbx_record *parent, const char *name); /* its first */

/* Whether two records have the same name, values and children. */
bool sn_fbx_same_record(const sn_fbx_record *a, const sn_fbx_record *b);

/* Maps the text that each child of that name starts with to the child's place. The first of equals counts. */
sn_map sn_fbx_index_children(sn_arena *arena, const sn_fbx_record *parent, const char *name);

/* A terminated copy, up to the first zero byte: an object's name thus loses its class. "" if it is not text. */
const char *sn_fbx_copy_text(sn_arena *arena, sn_fbx_value value);

/* Between the name and the class of an object. ASCII files spell the two as `Class::name`. */
#define SN_FBX_CLASS_MARK "\0\1"
enum { SN_FBX_CLASS_MARK_SIZE = 2 };
