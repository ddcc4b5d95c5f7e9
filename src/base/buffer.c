#include "base/buffer.h"

#include "base/list.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

sn_bytes sn_bytes_of_text(const char *text) {
    return (sn_bytes){(const uint8_t *)text, strlen(text)};
}

bool sn_bytes_equal(sn_bytes a, sn_bytes b) {
    return a.size == b.size && (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

bool sn_bytes_start_with(sn_bytes bytes, const char *prefix) {
    sn_bytes wanted = sn_bytes_of_text(prefix);
    return bytes.size >= wanted.size && sn_bytes_equal((sn_bytes){bytes.data, wanted.size}, wanted);
}

/* Returns the end of the content, with room for `size` more bytes. */
static uint8_t *reserve(sn_buffer *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t wanted = size > SIZE_MAX - buffer->size ? SIZE_MAX : buffer->size + size;
        size_t capacity = SN_MAX(SN_MAX(wanted, buffer->capacity * 2), FIRST_CAPACITY);
        buffer->data = sn_alloc_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

uint8_t *sn_buffer_extend(sn_buffer *buffer, size_t size) {
    uint8_t *added = reserve(buffer, size);
    buffer->size += size;
    return added;
}

void sn_buffer_add(sn_buffer *buffer, const void *data, size_t size) {
    if (size) memcpy(sn_buffer_extend(buffer, size), data, size);
}

void sn_buffer_add_text(sn_buffer *buffer, const char *text) {
    sn_buffer_add(buffer, text, strlen(text));
}

void sn_buffer_repeat(sn_buffer *buffer, uint8_t byte, size_t count) {
    memset(sn_buffer_extend(buffer, count), byte, count);
}

void sn_buffer_format_list(sn_buffer *buffer, const char *format, va_list arguments) {
    char *end = (char *)reserve(buffer, 1);
    size_t room = buffer->capacity - buffer->size;
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(end, room, format, first_try);
    va_end(first_try);
    if (length < 0) return;
    size_t needed = (size_t)length + 1;
    if (needed > room) vsnprintf((char *)reserve(buffer, needed), needed, format, arguments);
    buffer->size += (size_t)length;
}

void sn_buffer_format(sn_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

sn_bytes sn_buffer_bytes(const sn_buffer *buffer) {
    return buffer->data ? (sn_bytes){buffer->data, buffer->size} : sn_bytes_of_text("");
}

const char *sn_buffer_text(sn_buffer *buffer) {
    *reserve(buffer, 1) = 0;
    return (const char *)buffer->data;
}
