/* An agent's configuration, which has settings of every type. */
#include "agent/config.h"
#include "config/sections.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_of(data, size);
    if (!g_utf8_validate(text, -1, NULL))
        return 0; /* fs_sections_load refuses such a file */
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sections = fs_sections_parse("/nonexistent/agent.ini", text, &error);
    g_autoptr(FsAgentConfig) config = sections ? fs_agent_config_read(sections, &error) : NULL;
    g_assert_true(!config != !error);
    return 0;
}
