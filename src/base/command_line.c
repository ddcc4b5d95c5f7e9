#include "base/command_line.h"

#include "base/buffer.h"

#include <string.h>

#define BLANKS " \t"

/* Backslashes are doubled where a quote follows, and only there. */
static void add_quoted(sn_buffer *line, const char *word) {
    sn_buffer_add_text(line, "\"");
    for (;; word++) {
        size_t backslashes = strspn(word, "\\");
        word += backslashes;
        sn_buffer_repeat(line, '\\', *word == '"' ? 2 * backslashes + 1 : *word ? backslashes : 2 * backslashes);
        if (!*word) break;
        sn_buffer_add(line, word, 1);
    }
    sn_buffer_add_text(line, "\"");
}

/* Some programs expand wildcards and braces that stand outside quotes. */
const char *sn_command_line_join(sn_arena *arena, const char *const *words) {
    sn_buffer line = {.arena = arena};
    for (int i = 0; words[i]; i++) {
        if (i > 0) sn_buffer_add_text(&line, " ");
        if (*words[i] && !strpbrk(words[i], BLANKS "\r\n\v\"'*?[{~"))
            sn_buffer_add_text(&line, words[i]);
        else
            add_quoted(&line, words[i]);
    }
    return sn_buffer_text(&line);
}

/* Inside quotes only a percent sign still means something, once /v:off has seen to the exclamation mark. A plain word
 * goes without them, since a batch file sees the quotes too. */
const char *sn_command_line_for_cmd(sn_arena *arena, const char *const *words) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    sn_buffer line = {.arena = arena};
    sn_buffer_add_text(&line, "cmd.exe /d /v:off /s /c \"");
    for (int i = 0; words[i]; i++) {
        if (strpbrk(words[i], "\"%\r\n")) return NULL;
        if (i > 0) sn_buffer_add_text(&line, " ");
        if (*words[i] && !words[i][strspn(words[i], PLAIN)])
            sn_buffer_add_text(&line, words[i]);
        else
            add_quoted(&line, words[i]);
    }
    sn_buffer_add_text(&line, "\"");
    return sn_buffer_text(&line);
}

/* In the program's own name, a backslash never hides a quote. */
static const char *take_word(sn_arena *arena, const char **line, bool is_program) {
    sn_buffer word = {.arena = arena};
    const char *at = *line;
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at));) {
        size_t backslashes = is_program ? 0 : strspn(at, "\\");
        at += backslashes;
        sn_buffer_repeat(&word, '\\', *at == '"' ? backslashes / 2 : backslashes);
        if (*at != '"' && backslashes > 0) continue;
        bool is_letter = *at != '"' || backslashes % 2 == 1;
        bool is_doubled = !is_letter && is_quoted && !is_program && at[1] == '"';
        if (is_letter || is_doubled)
            sn_buffer_add(&word, at, 1);
        else
            is_quoted = !is_quoted;
        at += 1 + is_doubled;
    }
    *line = at + strspn(at, BLANKS);
    return sn_buffer_text(&word);
}

sn_text_list sn_command_line_split(sn_arena *arena, const char *line) {
    sn_text_list words = {0};
    do {
        const char *word = take_word(arena, &line, words.count == 0);
        SN_PUSH(arena, words, word);
    } while (*line);
    SN_PUSH(arena, words, NULL);
    words.count--;
    return words;
}
