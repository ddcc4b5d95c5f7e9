/* UTF-8 text. Letter case means ASCII case, whatever the locale. */
#pragma once

#include "base/buffer.h"

static inline char sn_ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}
static inline bool sn_ascii_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

char *sn_text_copy(sn_arena *arena, const char *text, size_t length);
char *sn_text_format(sn_arena *arena, const char *format, ...) SN_PRINTF(2);
char *sn_text_lower(sn_arena *arena, const char *text);

bool sn_text_equal(const char *a, const char *b); /* NULL equals only NULL */
bool sn_text_equal_folded(const char *a, const char *b);
bool sn_text_starts_with(const char *text, const char *prefix);
bool sn_text_ends_with_folded(const char *text, const char *suffix);

/* The text itself if it is valid UTF-8; otherwise a copy with each stray byte read as Latin-1. */
const char *sn_text_valid(sn_arena *arena, const char *text);

/* The text with control characters replaced, so that a file's names cannot drive a terminal. */
const char *sn_text_printable(sn_arena *arena, const char *text);

/* A text file's content as UTF-8: drops a BOM and converts UTF-16. Keeps the zero that follows a file's bytes. */
sn_bytes sn_text_decode(sn_arena *arena, sn_bytes file);

/* The index of the candidate that `word` most likely misspells, or SN_NONE if none is close. */
int sn_text_nearest(const char *word, const char *const *candidates, int count);

/* `; did you mean "x"?`, or "" if nothing is close. */
const char *sn_text_suggestion(sn_arena *arena, const char *word, const char *const *candidates, int count);

/* "a, b, c"; past `most` items, "a, b and 7 more". */
const char *sn_text_join(sn_arena *arena, const char *const *items, int count, int most);

void sn_base64_encode(sn_buffer *out, sn_bytes bytes);
bool sn_base64_decode(sn_arena *arena, sn_bytes text, sn_bytes *out);
