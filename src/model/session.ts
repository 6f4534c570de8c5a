import { Core } from '../../bindings/core';
import { InputError, ModelError } from '../../bindings/errors';
import { PacketReader } from '../../bindings/packet';
import type { Codec, MarginalCodec } from '../structures/definition';
import { definitions } from '../structures/table';
import type { Attribute, Scored } from '../structures/types';
import { listBest, requireOutput } from './answers';
import { type Header, shapesOf } from './header';
import { type Kernel, setKernel } from './kernel';

/** A model's structure in an instance of the core, which holds one input at a time. */
export class Session {
  readonly core = new Core();
  readonly codec: Codec;

  /** Without `sections` there are no weights, and every attribute that an input produces is kept. */
  constructor(header: Header, sections: readonly Uint8Array[] = []) {
    const { structure, schema, training, supportVectors } = header;
    try {
      this.codec = definitions[structure.kind].createCodec(this.core, structure.options, schema);
    } catch (error) {
      throw error instanceof InputError
        ? new ModelError(`the model file is damaged: ${error.reason}`)
        : error;
    }
    this.codec.open();
    const tableCount = shapesOf(header).length;
    sections.slice(0, tableCount).forEach((section, table) => {
      this.core.packet.bytes(section);
      this.core.send().loadTable(table, section.length);
    });
    const [points, coefficients] = sections.slice(tableCount);
    if (supportVectors === undefined || points === undefined) return;
    setKernel(this.core, training.kernel as Kernel);
    this.core.packet.bytes(points);
    this.core.packet.bytes(coefficients);
    this.core.send().loadSupportVectors(supportVectors, points.length, coefficients.length);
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

  /** Makes `input` the one example, scores it under the rules and constraints, and returns its node count. */
  setScores(input: unknown, constraints?: unknown): number {
    const { core } = this;
    const nodeCount = this.setInput(input);
    core.call.scoreExample(true);
    if (constraints !== undefined && constraints !== null) {
      core.packet.ints(this.codec.encodeConstraints(constraints, nodeCount));
      core.send().constrain();
    }
    return nodeCount;
  }

  predict(input: unknown, constraints?: unknown): unknown {
    this.setScores(input, constraints);
    requireOutput(this.core.call.decode());
    return this.codec.decode(this.core.ints(), constraints);
  }

  nBest(input: unknown, n: unknown, constraints?: unknown): Scored<unknown>[] {
    const nodeCount = this.setScores(input, constraints);
    return listBest(this.core, n, nodeCount, (encoded) => this.codec.decode(encoded, constraints));
  }

  marginals(input: unknown, temperature: number, constraints?: unknown): unknown {
    const nodeCount = this.setScores(input, constraints);
    requireOutput(this.core.call.marginals(1 / temperature, false));
    return (this.codec as MarginalCodec).decodeMarginals(this.core.floats(), nodeCount, constraints);
  }

  probability(input: unknown, known: unknown, temperature: number, constraints?: unknown): number {
    const { core } = this;
    const ways = (this.codec as MarginalCodec).encodeKnown(known, this.setScores(input, constraints));
    const logZ = core.call.marginals(1 / temperature, false);
    requireOutput(logZ);
    let sum = 0;
    for (const words of ways) {
      core.packet.ints(words);
      sum += Math.exp(core.send().marginals(1 / temperature, true) - logZ);
    }
    return Math.min(1, sum);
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
