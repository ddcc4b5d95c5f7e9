/* Runs of bytes: borrowed ones, and one that grows. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>

typedef struct sn_bytes {
    const uint8_t *data;
    size_t size;
} sn_bytes;

sn_bytes sn_bytes_of_text(const char *text);
bool sn_bytes_equal(sn_bytes a, sn_bytes b);
bool sn_bytes_start_with(sn_bytes bytes, const char *prefix);

/* Start one as {.arena = arena}. */
typedef struct sn_buffer {
    sn_arena *arena;
    uint8_t *data;
    size_t size, capacity;
} sn_buffer;

/* Adds `size` unset bytes and returns them. They may move at the next call. */
uint8_t *sn_buffer_extend(sn_buffer *buffer, size_t size);
void sn_buffer_add(sn_buffer *buffer, const void *data, size_t size);
void sn_buffer_add_text(sn_buffer *buffer, const char *text);
void sn_buffer_repeat(sn_buffer *buffer, uint8_t byte, size_t count);

/* Files take their fractions from number.h, since %f follows the locale of the program that loaded us. */
void sn_buffer_format(sn_buffer *buffer, const char *format, ...) SN_PRINTF(2);
void sn_buffer_format_list(sn_buffer *buffer, const char *format, va_list arguments);

sn_bytes sn_buffer_bytes(const sn_buffer *buffer);
const char *sn_buffer_text(sn_buffer *buffer); /* terminates it, without counting the terminator */
