/* libvirt's errors as ours. */
#pragma once

#include "base/error.h"

/* Stops libvirt from printing its errors, in the whole process. */
void fs_libvirt_silence(void);

/* Sets the error to "cannot DOING: " and this thread's last libvirt message, and returns false.
 * Any other libvirt call, even a free, forgets that message. */
bool fs_libvirt_fail(GError **error, const char *doing);

/* Takes the user, the password and the parameters of `uri` out of the error, if there is one. */
void fs_libvirt_hide_credentials(GError **error, const char *uri);
