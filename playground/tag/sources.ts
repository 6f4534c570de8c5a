import { attempt } from '../page/attempt';
import { byId, onPress } from '../page/dom';
import { onFiles, onlyFile } from '../page/files';
import { count } from '../page/words';
import type { WorkerClient } from '../worker/client';
import { type Line, MAX_MEGABYTES } from './line';
import { SAMPLE } from './sample';

export interface Arrival {
  readonly lines: readonly Line[];
  readonly replace: boolean;
  readonly isSample: boolean;
}

/** Brings in lines that are typed, picked or dropped, starting with the sample. If `take` throws, it says why. */
export function watchSources(worker: WorkerClient, take: (arrival: Arrival) => void): void {
  const [typed, replacing] = [byId<HTMLTextAreaElement>('typed'), byId<HTMLInputElement>('replace')];
  const [note, alert] = [byId('source-note'), byId('source-error')];
  let hasOwnLines = false;
  let queue = Promise.resolve();

  /** Sources are taken in the order given, however long each takes to read. */
  const inTurn = (work: () => Promise<void>): void => {
    queue = queue.then(async () => {
      note.textContent = '';
      await attempt(alert, work, () => alert.scrollIntoView({ block: 'nearest' }));
    });
  };
  const read = async (files: readonly File[], isSample = false): Promise<void> => {
    const source = onlyFile(files, MAX_MEGABYTES);
    const lines = await worker.run('readLines', { source, file: source.name });
    take({ lines, replace: isSample || replacing.checked, isSample });
    hasOwnLines = !isSample;
    replacing.checked = isSample;
    if (!isSample) note.textContent = `Read ${count(lines.length, 'line')}.`;
  };
  const readSample = (): void => inTurn(() => read([new File([SAMPLE], 'sample.jsonl')], true));

  onFiles(byId('tag-demo'), byId('text-file'), (files) => inTurn(() => read(files)));
  onPress(byId('add-typed'), () =>
    inTurn(async () => {
      if (typed.value.trim() === '') throw new Error('Type or paste some lines first.');
      await read([new File([typed.value], 'Your text')]);
      typed.value = '';
    }),
  );
  onPress(byId('use-sample'), () => {
    if (!hasOwnLines || confirm('Drop your lines and labels, and go back to the sample?')) readSample();
  });
  readSample();
}
