import { Core } from '../../bindings/core';
import type { ModelFile } from '../model/file/container';
import { type Header, shapesOf, tableName } from '../model/file/header';
import { type Kernel, setKernel } from '../model/kernel';
import { Session } from '../model/session';

/** A session whose core has the sections, with its weights in tables that can be listed, and that a kernel can use. */
export function unpackIn(core: Core, header: Header): Session {
  const session = new Session(core, header);
  const { length } = shapesOf(header);
  for (let table = 0; table < length; table++) core.call.unpackTable(table, ...core.place(tableName(table)));
  if (header.supportVectors === undefined) return session;
  setKernel(core, header.training.kernel as Kernel);
  const [points, coefficients] = [length, length + 1].map((table) => core.place(tableName(table)));
  core.call.unpackSupportVectors(header.supportVectors, ...points, ...coefficients);
  return session;
}

/** As `unpackIn`, in a new core. Unlike a model's own session, it can hold many examples. */
export function unpack({ header, sections }: ModelFile): Session {
  const core = new Core();
  for (const [table, section] of sections.entries()) core.place(tableName(table), section);
  return unpackIn(core, header);
}

export type UseSession = <Result>(work: (session: Session) => Result) => Result;
