/* Times the cluster map of the floats in a file. Prints the CPU seconds, then "x y outlier" lines.
 * Usage: map_speed FILE LENGTH */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "project/project.h"

int main(int argc, char **argv)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    size_t length = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (length == 0 || !g_file_get_contents(argv[1], &bytes, &size, NULL)) {
        fputs("usage: map_speed FILE LENGTH\n", stderr);
        return 2;
    }
    size_t count = size / sizeof(float) / length;

    FsMap map;
    clock_t started = clock();
    fs_map_make(&map, (const float *)bytes, count, length);
    printf("%.4f\n", (double)(clock() - started) / CLOCKS_PER_SEC);
    for (size_t i = 0; i < count; i++)
        printf("%.7f %.7f %.4f\n", map.x[i], map.y[i], map.outlier[i]);
    fs_map_clear(&map);
    return 0;
}
