/* Named values for yajl's generator. A NULL name is for an array's item. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

/* Opens the top object, and closes it and frees the generator. */
yajl_gen fs_json_begin(FILE *out);
void fs_json_end(yajl_gen json);

void fs_json_open_object(yajl_gen json, const char *name);
void fs_json_open_array(yajl_gen json, const char *name);
void fs_json_text(yajl_gen json, const char *name, const char *text);
/* Keeps control characters, so that the text can be sent back to name the same thing. */
void fs_json_exact_text(yajl_gen json, const char *name, const char *text);
void fs_json_integer(yajl_gen json, const char *name, int64_t number);
void fs_json_boolean(yajl_gen json, const char *name, bool value);
void fs_json_time(yajl_gen json, const char *name, int64_t seconds);
void fs_json_null(yajl_gen json, const char *name);

/* With four decimals; null unless it is finite. */
void fs_json_score(yajl_gen json, const char *name, double score);
void fs_json_digits(yajl_gen json, const char *name, const char *digits);
