#include "formats/gltf/uri.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static int hex_value(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : SN_NONE;
}

/* A percent sign that starts no escape stays, since some exporters write file names as they are. */
static sn_buffer unescape(sn_arena *arena, const char *text) {
    sn_buffer out = {.arena = arena};
    while (*text) {
        bool escaped = text[0] == '%' && hex_value(text[1]) != SN_NONE && hex_value(text[2]) != SN_NONE;
        *sn_buffer_extend(&out, 1) = (uint8_t)(escaped ? hex_value(text[1]) * 16 + hex_value(text[2]) : text[0]);
        text += escaped ? 3 : 1;
    }
    return out;
}

bool sn_gltf_uri_is_data(const char *uri) {
    return sn_text_starts_with(uri, "data:");
}

bool sn_gltf_uri_data(sn_arena *arena, const char *uri, sn_bytes *out, sn_error *err) {
    const char *comma = strchr(uri, ',');
    if (!comma) return sn_fail(err, SN_ERR_INPUT, "its data URI has no content");
    if (!sn_text_ends_with_folded(sn_text_copy(arena, uri, (size_t)(comma - uri)), ";base64")) {
        sn_buffer plain = unescape(arena, comma + 1);
        *out = sn_buffer_bytes(&plain);
        return true;
    }
    return sn_base64_decode(arena, sn_bytes_of_text(comma + 1), out) ||
           sn_fail(err, SN_ERR_INPUT, "its data URI is not valid base64");
}

const char *sn_gltf_uri_to_path(sn_arena *arena, const char *uri) {
    size_t scheme_length = strspn(uri, LETTERS DIGITS "+-.");
    /* One letter is a Windows drive. */
    if (scheme_length > 1 && uri[scheme_length] == ':') return NULL;
    sn_buffer path = unescape(arena, uri);
    return sn_buffer_text(&path);
}

const char *sn_gltf_uri_of_name(sn_arena *arena, const char *file_name) {
    sn_buffer uri = {.arena = arena};
    for (const char *at = file_name; *at; at++) {
        if (strchr(LETTERS DIGITS "-._~", *at))
            sn_buffer_add(&uri, at, 1);
        else
            sn_buffer_format(&uri, "%%%02X", (unsigned)(uint8_t)*at);
    }
    return sn_buffer_text(&uri);
}

const char *sn_gltf_picture_type(sn_bytes picture) {
    static const struct {
        const char *signature, *type;
    } kinds[] = {
        {"\x89PNG\r\n\x1A\n", "image/png"},
        {"\xFF\xD8\xFF", "image/jpeg"},
        {"RIFF", "image/webp"},
        {"\xABKTX 20", "image/ktx2"},
    };
    for (int i = 0; i < SN_COUNT(kinds); i++)
        if (sn_bytes_start_with(picture, kinds[i].signature)) return kinds[i].type;
    return NULL;
}
