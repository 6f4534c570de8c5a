import { Core } from '../../bindings/core';
import { InputError, ModelError } from '../../bindings/errors';
import { PacketReader } from '../../bindings/packet';
import type { Codec } from '../structures/definition';
import { definitions } from '../structures/table';
import type { Attribute } from '../structures/types';
import type { Header } from './header';

/** A model's structure in an instance of the core, which holds one input at a time. */
export class Session {
  readonly core = new Core();
  readonly codec: Codec;

  /** Without `sections` there are no weights, and every attribute that an input produces is kept. */
  constructor({ structure, schema }: Header, sections: readonly Uint8Array[] = []) {
    try {
      this.codec = definitions[structure.kind].createCodec(this.core, structure.options, schema);
    } catch (error) {
      throw error instanceof InputError
        ? new ModelError(`the model file is damaged: ${error.reason}`)
        : error;
    }
    this.codec.open();
    sections.forEach((section, table) => {
      this.core.packet.bytes(section);
      this.core.send().loadTable(table, section.length);
    });
  }

  /** Makes `input` the one example, and returns its node count. */
  setInput(input: unknown): number {
    const { core } = this;
    core.packet.length = 0;
    core.call.clearExamples();
    const nodeCount = this.codec.addInput(input);
    core.call.endExample(nodeCount, 1);
    return nodeCount;
  }

  predict(input: unknown): unknown {
    this.setInput(input);
    this.core.call.scoreExample(true);
    requireOutput(this.core.call.decode());
    return this.codec.decode(this.core.ints());
  }

  score(input: unknown, output: unknown): number {
    this.codec.addOutput(output, this.setInput(input));
    this.codec.sendTargets();
    this.core.call.scoreExample(false);
    return this.core.call.scoreTarget();
  }

  attributes(input: unknown): Attribute[] {
    const attributes: Attribute[] = [];
    for (let position = 0, nodeCount = this.setInput(input); position < nodeCount; position++) {
      this.core.call.listAttributes(position);
      for (const reader = new PacketReader(this.core.bytes()); !reader.isDone; ) {
        const value = reader.float();
        attributes.push({ position, attribute: reader.text(), value });
      }
    }
    return attributes;
  }
}

/** Checks the best score, or the log of the sum, over the outputs that are allowed. */
export function requireOutput(score: number): void {
  if (score === -Infinity)
    throw new InputError('no output of this length obeys the scheme and the constraints');
  if (!Number.isFinite(score)) throw new InputError('the scores overflow; scale the feature values down');
}
