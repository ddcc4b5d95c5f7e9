/* Open Sound Control packets, as bytes in memory. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

enum { SN_OSC_MOST_NUMBERS = 7 };

/* A message as far as it has this shape: perhaps a text, and then numbers of any type. The rest is left out. */
typedef struct sn_osc_message {
    const char *address;
    const char *text; /* or NULL */
    int number_count;
    double numbers[SN_OSC_MOST_NUMBERS];
} sn_osc_message;

typedef SN_LIST(sn_osc_message) sn_osc_messages;

/* Adds the messages of a packet, in their order and with bundles opened. Returns false if any part of it is malformed;
 * the sound messages are added even then. */
bool sn_osc_parse(sn_arena *arena, sn_bytes packet, sn_osc_messages *out);

/* Adds a message to a bundle that is to act at once, and starts the bundle if the buffer is empty. Numbers go as
 * 32-bit floats, or as integers. */
void sn_osc_bundle_add(sn_buffer *bundle, const sn_osc_message *message, bool as_integers);
