import type { Host } from '../adapter/types.ts';
import claude from './claude/host.ts';
import codex from './codex/host.ts';
import copilot from './copilot/host.ts';
import cursor from './cursor/host.ts';
import droid from './droid/host.ts';
import gemini from './gemini/host.ts';
import opencode from './opencode/host.ts';
import pi from './pi/host.ts';
import qwen from './qwen/host.ts';

/** Every host, in the order that each step of a build visits them. */
export const hosts: Record<string, Host> = { claude, copilot, codex, gemini, pi, opencode, cursor, droid, qwen };

/** The host whose events, tools and plugin layout are the common vocabulary. */
export const REFERENCE_HOST = claude;

export const HOST_NAMES = Object.keys(hosts);
export const DEFAULT_HOSTS = [claude.name, copilot.name];

/** The named hosts, in the fixed order. */
export const hostsNamed = (names: readonly string[]): Host[] =>
  Object.values(hosts).filter((host) => names.includes(host.name));

/** The protocols that a script can be written for. */
export const DIALECTS = Object.values(hosts).flatMap(({ name, spec }) => (spec.direct || spec.hasDialect ? name : []));

/** A host's name for output, with a mark if the real host has never been run. */
export const labelOf = (name: string): string => (hosts[name]?.unverified ? `${name} (unverified)` : name);
