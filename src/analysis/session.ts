import { Core } from '../../bindings/core';
import { type Header, shapesOf } from '../model/file/header';
import { type Kernel, setKernel } from '../model/kernel';
import { Session } from '../model/session';

/** A session on the full core, which also takes a kernel's support vectors. */
export function openSession(header: Header, sections: readonly Uint8Array[] = []): Session {
  const core = new Core();
  const session = new Session(core, header, sections);
  const { supportVectors, training } = header;
  const [points, coefficients] = sections.slice(shapesOf(header).length);
  if (supportVectors === undefined || points === undefined) return session;
  setKernel(core, training.kernel as Kernel);
  core.packet.bytes(points);
  core.packet.bytes(coefficients);
  core.send().loadSupportVectors(supportVectors, points.length, coefficients.length);
  return session;
}

/** Lends a model's own session. */
export type UseSession = <Result>(work: (session: Session) => Result) => Result;
