import type { Host } from '../types.ts';
import { decodingOf } from './decoding.ts';
import type { HostDefinition } from './definition.ts';
import { emitterOf } from './emitter.ts';
import { specOf } from './spec.ts';

/** A definition may leave out what its base supplies. A key that it does give replaces the base's, whole. */
type Extending<Base> = { extends?: Base } & Omit<HostDefinition, keyof Base> & Partial<HostDefinition>;

/** Derives all that the build, the dispatcher and `audit` know of a host from its definition. */
export function defineHost<Base extends Partial<HostDefinition> = Record<never, never>>(given: Extending<Base>): Host {
  const definition = { ...given.extends, ...given } as HostDefinition;
  const { name, title, unverified, borrows, packaging, rollout, harness, installs, trust } = definition;
  const decoding = decodingOf(definition);
  return {
    name,
    title,
    unverified,
    borrows,
    spec: specOf(definition),
    emit: emitterOf(definition),
    protocol: definition.protocol(decoding),
    decoding,
    packaging,
    rollout,
    harness,
    installs,
    trust,
  };
}
