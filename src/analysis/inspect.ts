// What a model makes of one input, besides its prediction.

import { PacketReader } from '../../bindings/packet';
import type { Session } from '../model/session';
import type { MarginalCodec, Schema } from '../structures/contract';
import type { Attribute } from '../structures/types';
import { CONSTANT_ROW, UserUnits } from './weights/user-units';

export function scoreOutput(
  session: Session,
  { hiddenStates }: Schema,
  input: unknown,
  output: unknown,
): number {
  const { core, codec } = session;
  const nodeCount = session.setInput(input);
  codec.addOutput(output, nodeCount);
  codec.targets.sendTargets(core);
  core.call.scoreExample(false);
  if (hiddenStates === undefined) return core.call.scoreTarget();
  core.packet.ints((codec as MarginalCodec).encodeKnown(output, nodeCount)[0]);
  core.send().constrain();
  return core.call.decode();
}

/** The session must have no weights, so that it keeps every attribute. */
export function listAttributes(session: Session, { dense, scales }: Schema, input: unknown): Attribute[] {
  const { core } = session;
  const keys: (string | number)[] = [CONSTANT_ROW];
  const units = new UserUnits((key) => keys.push(key) - 1, dense, scales?.[0]);
  const attributes: Attribute[] = [];
  for (let node = 0, nodeCount = session.setInput(input); node < nodeCount; node++) {
    const position = session.codec.positionOf?.(node) ?? node;
    const numbers = new Map<number, number>();
    core.call.listAttributes(node);
    for (const reader = new PacketReader(core.bytes()); !reader.isDone; ) {
      const [value, attribute] = [reader.float(), reader.text()];
      if (keys.includes(attribute)) numbers.set(keys.indexOf(attribute), value);
      else attributes.push({ position, attribute, value });
    }
    units.restore(numbers);
    for (const [index, value] of numbers) {
      const attribute = keys[index];
      if (typeof attribute === 'string' && value !== 0) attributes.push({ position, attribute, value });
    }
  }
  return attributes;
}
