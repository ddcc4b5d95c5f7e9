/* A program and the workers that it starts, which send each other messages. A worker is a program too. Neither it nor
 * anything that it starts outlives the parent, however that ends, and Ctrl-C reaches only the parent. */
#pragma once

#include "base/process.h"

typedef struct sn_link sn_link;

/* For the parent. `words` are as for sn_process_start. The worker is killed when the arena is freed. */
sn_link *sn_link_start(sn_arena *arena, const char *const *words, sn_error *err);

/* For the worker. */
sn_link *sn_link_to_parent(sn_arena *arena, sn_error *err);

/* Both fail only if the other side has gone. A message lasts until the next is received. */
bool sn_link_send(sn_link *link, sn_bytes message);
bool sn_link_receive(sn_link *link, sn_bytes *message);

/* Waits until a worker has sent a whole message or has ended, or for `seconds`. A link may be NULL. */
void sn_links_wait(sn_arena *arena, sn_link *const *links, int count, double seconds);

/* Whether, as of that wait, receiving would return at once. */
bool sn_link_has_news(const sn_link *link);

/* The number in the names of the worker's temporary files. */
int sn_link_process_id(const sn_link *link);

/* Tells the worker that no more will come, gives it `patience` seconds to exit, and kills what is left. */
sn_ending sn_link_close(sn_link *link, double patience);

/* While a worker is writing, it gets a moment to finish if the parent dies. */
void sn_link_set_writing(sn_link *link, bool is_writing);
