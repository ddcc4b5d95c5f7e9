/* The page's files, which the build makes from web/. */
#pragma once

#include <stddef.h>

extern const unsigned char sn_web_index_html[], sn_web_app_js[], sn_web_app_css[];
extern const size_t sn_web_index_html_size, sn_web_app_js_size, sn_web_app_css_size;
