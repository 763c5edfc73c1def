#include "report/json_writer.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/time.h"
#include "report/text.h"

static void print(void *out, const char *text, size_t length)
{
    fwrite_unlocked(text, 1, length, out);
}

yajl_gen fs_json_begin(FILE *out)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, print, out);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, " ");
    yajl_gen_map_open(json);
    return json;
}

void fs_json_end(yajl_gen json)
{
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

static yajl_gen named(yajl_gen json, const char *name)
{
    if (name)
        yajl_gen_string(json, (const unsigned char *)name, strlen(name));
    return json;
}

void fs_json_open_object(yajl_gen json, const char *name)
{
    yajl_gen_map_open(named(json, name));
}

void fs_json_open_array(yajl_gen json, const char *name)
{
    yajl_gen_array_open(named(json, name));
}

void fs_json_text(yajl_gen json, const char *name, const char *text)
{
    g_autofree char *valid = fs_text_without_controls(text);
    named(named(json, name), valid);
}

void fs_json_exact_text(yajl_gen json, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    named(named(json, name), valid);
}

void fs_json_integer(yajl_gen json, const char *name, int64_t number)
{
    yajl_gen_integer(named(json, name), number);
}

void fs_json_boolean(yajl_gen json, const char *name, bool value)
{
    yajl_gen_bool(named(json, name), value);
}

void fs_json_time(yajl_gen json, const char *name, int64_t seconds)
{
    char text[FS_TIME_TEXT_SIZE];
    named(named(json, name), fs_time_format(seconds, text));
}

void fs_json_null(yajl_gen json, const char *name)
{
    yajl_gen_null(named(json, name));
}

void fs_json_score(yajl_gen json, const char *name, double score)
{
    char text[FS_NUMBER_TEXT_SIZE + 1];
    *fs_number_write_fixed(text, score, 4) = '\0';
    fs_json_digits(json, name, text);
}

void fs_json_digits(yajl_gen json, const char *name, const char *digits)
{
    if (g_ascii_isdigit(digits[digits[0] == '-']))
        yajl_gen_number(named(json, name), digits, strlen(digits));
    else
        fs_json_null(json, name);
}
