export const MANIFEST = '.cursor-plugin/plugin.json';

/** From the home folder. It holds a folder for each plugin that was copied there by hand. */
export const LOCAL_PLUGINS = '.cursor/plugins/local';

/** From the home folder. It holds `<marketplace>/<plugin>/<version>`. */
export const PLUGIN_CACHE = '.cursor/plugins/cache';
