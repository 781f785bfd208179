import { type Borrowing, FOR_THE_USER } from '../../adapter/borrowing.ts';
import { LOCAL_PLUGINS, MANIFEST, PLUGIN_CACHE } from './config.ts';

const AS_CONTEXT = { additional_context: FOR_THE_USER };

/** Cursor imports the plugins that Claude Code has installed, and reads its settings, but sends its own payloads. */
export const borrows: Borrowing[] = [
  {
    from: 'claude',
    copies: ['plugin', 'project'],
    variables: ['CURSOR_VERSION'],
    mark: '"cursor_version":',
    ownManifests: [`${LOCAL_PLUGINS}/*/${MANIFEST}`, `${PLUGIN_CACHE}/*/*/*/${MANIFEST}`],
    replies: {
      SessionStart: AS_CONTEXT,
      UserPromptSubmit: AS_CONTEXT,
      PreToolUse: AS_CONTEXT,
      PostToolUse: AS_CONTEXT,
      Stop: { followup_message: FOR_THE_USER },
    },
  },
];
