#include "base/error.h"

GQuark fs_error_quark(void)
{
    return g_quark_from_static_string("forestall");
}

bool fs_fail(GError **error, FsErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FS_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
