/* The words and numbers of a BVH file. */
#pragma once

#include "formats/bvh/tree.h"

/* A zero byte follows the text, so loops that stop at one need no other bound. */
typedef struct sn_bvh_scanner {
    sn_arena *arena;
    sn_bvh_span text;
    const char *at;
    sn_error *err;
} sn_bvh_scanner;

static inline bool sn_bvh_is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static inline bool sn_bvh_is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static inline bool sn_bvh_is_space(char letter) {
    return sn_bvh_is_blank(letter) || sn_bvh_is_line_end(letter);
}

static inline const char *sn_bvh_skip_blanks(const char *at) {
    while (sn_bvh_is_blank(*at))
        at++;
    return at;
}

static inline const char *sn_bvh_skip_space(const char *at) {
    while (sn_bvh_is_space(*at))
        at++;
    return at;
}

/* The word after `at` and any space. Braces and colons are words of their own. Empty at the end of the text. */
sn_bvh_span sn_bvh_word_at(const sn_bvh_scanner *scanner, const char *at);

/* These pass the next word if it is the keyword, in any letter case. The second fails if it is not. */
bool sn_bvh_accept(sn_bvh_scanner *scanner, const char *keyword);
bool sn_bvh_expect(sn_bvh_scanner *scanner, const char *keyword);

/* Reads the next word as a number, with a decimal point or comma. `text` may be NULL. */
bool sn_bvh_scan_number(sn_bvh_scanner *scanner, double *value, sn_bvh_span *text);

/* The power of ten of a number's last digit: -2 for 1.25, and for 125e-2. */
int sn_bvh_last_digit_place(sn_bvh_span number);

/* These fill the error and return false: with the line of `at`, or for a next word that is not what was wanted. */
bool sn_bvh_fail_at(const sn_bvh_scanner *scanner, const char *at, const char *format, ...) SN_PRINTF(3);
bool sn_bvh_fail_expecting(const sn_bvh_scanner *scanner, const char *wanted);
