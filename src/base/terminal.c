#include "base/terminal_system.h"

const char *sn_terminal_line(sn_terminal_input *input) {
    for (size_t i = 0; i < sizeof input->line && !input->is_closed; i++) {
        int letter = sn_terminal_byte();
        input->is_closed = letter == SN_INPUT_IS_CLOSED;
        if (letter == SN_INPUT_IS_QUIET) break;
        if (letter == '\n') {
            input->line[input->length] = 0;
            input->length = 0;
            return input->line;
        }
        if (letter > ' ' && input->length + 1 < (int)sizeof input->line) input->line[input->length++] = (char)letter;
    }
    return NULL;
}
