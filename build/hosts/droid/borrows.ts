import { type Borrowing, FOR_THE_USER, START_ENTRY } from '../../adapter/borrowing.ts';

/** A file that only a build for Droid has. Droid renames the manifest of a Claude plugin to its own as it installs it. */
export const OWN_BUILD_FILE = '.factory-plugin/built-for-droid.json';

/** Droid installs a Claude plugin as it is, and translates neither its matchers nor the payloads. */
export const borrows: Borrowing[] = [
  {
    from: 'claude',
    copies: ['plugin'],
    variables: ['DROID_PLUGIN_ROOT'],
    mark: '.factory',
    ownManifests: [`.factory/plugins/cache/*/*/*/${OWN_BUILD_FILE}`],
    replies: { SessionStart: { hookSpecificOutput: { additionalContext: FOR_THE_USER } } },
    entry: START_ENTRY,
  },
];
