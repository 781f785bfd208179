import type { Installs } from '../adapter/installs/types.ts';
import { installs as claude } from './claude/installs.ts';
import { installs as codex } from './codex/installs.ts';
import { installs as copilot } from './copilot/installs.ts';
import { installs as cursor } from './cursor/installs.ts';
import { installs as droid } from './droid/installs.ts';
import { installs as gemini } from './gemini/installs.ts';
import { installs as opencode } from './opencode/installs.ts';
import { installs as pi } from './pi/installs.ts';
import { installs as qwen } from './qwen/installs.ts';

/** For `hookwright/installs`, which ships inside hooks. The list in index.ts would bring the generator along. */
export const INSTALLS: Record<string, Installs> = { claude, copilot, codex, gemini, pi, opencode, cursor, droid, qwen };
