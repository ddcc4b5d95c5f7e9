/* Cuts a rig file into words, numbers, texts and signs. Inside brackets, a line's end is only a space. */
#pragma once

#include "rig/language/syntax.h"

typedef enum sn_token_kind {
    SN_TOKEN_WORD,
    SN_TOKEN_NUMBER,
    SN_TOKEN_TEXT,
    SN_TOKEN_SIGN, /* the reserved words too */
    SN_TOKEN_LINE_END,
    SN_TOKEN_FILE_END,
} sn_token_kind;

typedef struct sn_token {
    sn_token_kind kind;
    sn_place place;
    const char *text; /* never NULL */
    double number;
} sn_token;

/* The last token is the file's end. Returns NULL on failure. */
const sn_token *sn_rig_tokens(sn_arena *arena, const sn_rig_file *file, sn_bytes text, sn_error *err);
