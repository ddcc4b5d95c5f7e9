/* OBJ and MTL files are both a statement on each line: a keyword, then words. */
#pragma once

#include "base/buffer.h"

typedef struct sn_obj_statements {
    sn_arena *arena;
    const char *next, *end; /* the lines still to come */
    size_t lines_passed;
    sn_buffer text; /* the current statement, with its continued lines joined */
    const char *keyword;
    const char *at; /* the words after the keyword that are not yet taken, without blanks at either end */
    size_t line;    /* on which it starts */
    bool lacks_line_end;
} sn_obj_statements;

sn_obj_statements sn_obj_statements_of(sn_arena *arena, sn_bytes file);

/* Passes over comments and empty lines. False at the end. */
bool sn_obj_next(sn_obj_statements *in);

/* In any letter case. `keywords` ends with NULL. */
bool sn_obj_is(const sn_obj_statements *in, const char *keyword);
bool sn_obj_is_any(const sn_obj_statements *in, const char *const *keywords);

/* False at the end of the statement, or at a comment. */
static inline bool sn_obj_has_word(const sn_obj_statements *in) {
    return *in->at && *in->at != '#';
}

/* The word lasts until the next statement. */
const char *sn_obj_take_word(sn_obj_statements *in);

/* Takes words while they are numbers, with a decimal point or comma, and returns how many it took. */
int sn_obj_take_numbers(sn_obj_statements *in, double *values, int most);

/* A copy of all the words left. A name may hold spaces, and a # as in `Material #25`. */
const char *sn_obj_take_name(sn_obj_statements *in);

/* Fills the error, with the statement's line, and returns false. */
bool sn_obj_fail(const sn_obj_statements *in, sn_error *err, const char *format, ...) SN_PRINTF(3);
