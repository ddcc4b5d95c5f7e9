/* An audit in each of its forms. All hold the same findings in the same order, and none depends on the clock. */
#pragma once

#include "batch/audit/audit.h"

/* Lists at most `most_rows` of the flagged takes. */
void sn_audit_to_text(const sn_audit *audit, int most_rows, sn_buffer *out);
void sn_audit_to_json(const sn_audit *audit, sn_buffer *out);
void sn_audit_to_csv(const sn_audit *audit, sn_buffer *out);
void sn_audit_to_html(const sn_audit *audit, sn_buffer *out);

/* Whether the extension is that of one of those forms. */
bool sn_audit_check_output(const char *path, sn_error *err);

/* In the form that the path asks for, which has passed that check. */
sn_file sn_audit_file(sn_arena *arena, const sn_audit *audit, const char *path);
