/* Decimal output for tables of millions of rows, where printf would take most of the run. */
#pragma once

enum { FS_NUMBER_TEXT_SIZE = 32 };

/* All write at most FS_NUMBER_TEXT_SIZE bytes, drop trailing zeros, and return the end of the
 * text, which they do not terminate. */

/* Rounded to 0 to 15 decimals. */
char *fs_number_write_fixed(char *out, double value, int decimals);

/* Rounded to the power of ten at or below `resolution`, which hides the noise of a computed value.
 */
char *fs_number_write_within(char *out, double value, double resolution);

/* Rounded to 1 to 15 significant digits, but never within the whole part. */
char *fs_number_write(char *out, double value, int digits);

/* A finite value, with as many digits as it needs to be read back the same. */
char *fs_number_write_exact(char *out, double value);
