/* Making records, and changing them by copy on write: a source's records are copied along the path to each edit. */
#pragma once

#include "formats/fbx/record.h"

typedef struct sn_fbx_values {
    const sn_fbx_value *items;
    int count;
} sn_fbx_values;

#define SN_FBX_VALUES(...)                                                                                             \
    ((sn_fbx_values){(const sn_fbx_value[]){__VA_ARGS__}, SN_COUNT(((const sn_fbx_value[]){__VA_ARGS__}))})

static inline sn_fbx_value sn_fbx_char(char letter) {
    return (sn_fbx_value){.type = 'C', .integer = letter, .number = letter};
}
static inline sn_fbx_value sn_fbx_int(int integer) {
    return (sn_fbx_value){.type = 'I', .integer = integer, .number = integer};
}
static inline sn_fbx_value sn_fbx_long(int64_t integer) {
    return (sn_fbx_value){.type = 'L', .integer = integer, .number = (double)integer};
}
static inline sn_fbx_value sn_fbx_double(double number) {
    return (sn_fbx_value){.type = 'D', .number = number};
}
static inline sn_fbx_value sn_fbx_text(const char *text) {
    return (sn_fbx_value){.type = 'S', .bytes = {(const uint8_t *)text, strlen(text)}};
}
static inline sn_fbx_value sn_fbx_raw(sn_bytes bytes) {
    return (sn_fbx_value){.type = 'R', .bytes = bytes};
}
static inline sn_fbx_value sn_fbx_items(char type, const void *items, int count) {
    return (sn_fbx_value){.type = type, .count = count, .bytes = {items, (size_t)count * sn_fbx_type_size(type)}};
}

/* An array of doubles, which is how FBX holds the floats of a mesh. */
sn_fbx_value sn_fbx_widened(sn_arena *arena, const float *numbers, int count);

sn_fbx_value sn_fbx_object_name(sn_arena *arena, sn_bytes name, sn_bytes class_name);

/* Values are copied; names are borrowed. */
void sn_fbx_set_values(sn_arena *arena, sn_fbx_record *record, sn_fbx_values values);
void sn_fbx_replace_value(sn_arena *arena, sn_fbx_record *record, int index, sn_fbx_value value);
sn_fbx_record *sn_fbx_record_new(sn_arena *arena, const char *name, sn_fbx_values values);

/* These add a child and return it. A block has no values. */
sn_fbx_record *sn_fbx_add_values(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_values values);
sn_fbx_record *sn_fbx_add(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_value value);
sn_fbx_record *sn_fbx_add_block(sn_arena *arena, sn_fbx_record *parent, const char *name);

/* A draft that shares the record's children. */
sn_fbx_record *sn_fbx_record_copy(sn_arena *arena, const sn_fbx_record *record);

/* Makes the record in a slot a draft, if it is not one yet. */
sn_fbx_record *sn_fbx_edit(sn_arena *arena, const sn_fbx_record **slot);

/* The first child of that name, as a draft. It is added if there is none. */
sn_fbx_record *sn_fbx_edit_child(sn_arena *arena, sn_fbx_record *parent, const char *name);
void sn_fbx_set_child(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_value value);

void sn_fbx_move_last_child(sn_fbx_record *parent, int place);

/* Takes out the children that were set to NULL. */
void sn_fbx_close_gaps(sn_fbx_record *parent);

/* Removes every child of that name. */
void sn_fbx_remove_children(sn_fbx_record *parent, const char *name);
