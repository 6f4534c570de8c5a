import { attempt } from '../page/attempt';
import { byId, onPress, say, setEnabled } from '../page/dom';
import { download } from '../page/files';
import { GapMeter } from '../page/gap-meter';
import { newestOnly } from '../page/newest-only';
import { WorkerClient } from '../worker/client';
import { Editor } from './editor';
import { type Line, toJsonl } from './line';
import { LineList } from './line-list';
import { Notebook } from './notebook';
import { SAMPLE_TRIAL } from './sample';
import { type Arrival, watchSources } from './sources';
import { Trial } from './trial';

/** The loop of active learning: accept a line, train, and open the line that the new model is least sure of. */
class TagDemo {
  readonly #worker = new WorkerClient();
  readonly #notebook = new Notebook();
  readonly #editor = new Editor(this.#notebook, (line) => this.#onEdit(line));
  readonly #meter = new GapMeter(byId('tag-gap'));
  readonly #trial = new Trial(this.#worker);
  readonly #waiting = new LineList('waiting', (line) => this.#choose(line));
  readonly #labelled = new LineList('labelled', (line) => this.#choose(line));
  readonly #learn = newestOnly((signal) => this.#train(signal));
  #model: Uint8Array<ArrayBuffer> | undefined;
  #open: Line | undefined;
  /** Whether the run under way is to open the most uncertain line. The user's own choice or edit calls that off. */
  #isOffering = false;

  start(): void {
    onPress(byId('accept'), () => this.#finishLine((line) => this.#notebook.accept(line)));
    onPress(byId('remove'), () => this.#finishLine((line) => this.#notebook.remove(line)));
    onPress(byId('retrain'), () => this.#retrain());
    onPress(byId('download-model'), () => this.#model && download('model.bin', this.#model));
    onPress(byId('download-lines'), () => download('lines.jsonl', toJsonl(this.#notebook.labelled)));
    watchSources(this.#worker, (arrival) => this.#take(arrival));
  }

  #take({ lines, replace, isSample }: Arrival): void {
    this.#notebook.add(lines, { replace });
    this.#open = lines.find(({ state }) => state !== 'labelled') ?? lines[0];
    if (replace) {
      this.#trial.field.value = isSample ? SAMPLE_TRIAL : lines[lines.length - 1].text;
      this.#setModel(undefined);
    }
    this.#isOffering = replace;
    this.#retrain();
    if (!isSample) this.#goToEditor();
  }

  #choose(line: Line): void {
    [this.#open, this.#isOffering] = [line, false];
    this.#show();
    this.#goToEditor();
  }

  #goToEditor(): void {
    this.#editor.focus();
    byId('editor').scrollIntoView({ block: 'nearest' });
  }

  #onEdit(line: Line | undefined): void {
    if (line !== undefined) this.#isOffering = false;
    if (line?.state === 'labelled') this.#retrain();
    else this.#show();
    if (line === undefined) this.#trial.use(this.#model, this.#notebook.labels);
  }

  #finishLine(finish: (line: Line) => void): void {
    if (this.#open === undefined) return;
    finish(this.#open);
    if (!this.#notebook.lines.includes(this.#open)) this.#open = undefined;
    this.#isOffering = true;
    this.#retrain();
  }

  #retrain(): void {
    // Until the run ends, the model would lack the last change.
    setEnabled(byId('download-model'), false);
    this.#show();
    attempt(byId('train-error'), this.#learn, () => {
      this.#meter.reset('');
      this.#isOffering = false;
      this.#show();
    });
  }

  async #train(signal: AbortSignal): Promise<void> {
    const { labelled, unlabelled } = this.#notebook;
    if (labelled.some(({ spans }) => spans.length > 0)) {
      this.#meter.reset('Training…');
      const request = {
        examples: labelled.map(({ text, spans }) => ({ input: text, output: spans })),
        unlabelled: unlabelled.map(({ text }) => text),
      };
      const { bytes, report, guesses } = await this.#worker.run('learnSpans', request, {
        signal,
        onProgress: (progress) => this.#meter.add(progress),
      });
      this.#meter.finish(report);
      this.#notebook.takeGuesses(unlabelled, guesses);
      this.#setModel(bytes);
    } else {
      this.#meter.reset('Label a span and accept its line, and training starts.');
      this.#notebook.forgetGuesses();
      this.#setModel(undefined);
    }
    if (this.#isOffering) this.#open = this.#notebook.unlabelled[0] ?? this.#open ?? this.#notebook.lines[0];
    this.#isOffering = false;
    this.#show();
  }

  #setModel(bytes: Uint8Array<ArrayBuffer> | undefined): void {
    this.#model = bytes;
    this.#trial.use(bytes, this.#notebook.labels);
    setEnabled(byId('download-model'), bytes !== undefined);
    setEnabled(byId('retrain'), bytes !== undefined);
  }

  #show(): void {
    const { labelled, unlabelled, labels } = this.#notebook;
    this.#editor.show(this.#open);
    this.#waiting.show(unlabelled, labels, this.#open);
    this.#labelled.show(labelled, labels, this.#open);
    say(byId('line-status'), this.#status());
    for (const id of ['accept', 'remove']) setEnabled(byId(id), this.#open !== undefined);
    setEnabled(byId('download-lines'), labelled.length > 0);
  }

  #status(): string {
    const [open, [mostUncertain]] = [this.#open, this.#notebook.unlabelled];
    if (this.#isOffering) return 'Looking for the next line…';
    if (open === undefined) return 'There are no lines. Add some of your own, or go back to the sample.';
    if (mostUncertain === undefined) return 'Every line is labelled. Add more of your own to go on.';
    if (open.state === 'labelled') return 'This line is labelled. A change trains the model again.';
    if (open.state === 'draft') return 'Accept the line when all its spans are right.';
    if (this.#model === undefined) return 'Name a label, mark its spans, and accept the line.';
    const lead =
      open === mostUncertain ? 'The model is least sure of this line.' : 'This line is not labelled.';
    return `${lead} Correct its guess, or accept it.`;
  }
}

export const startTag = (): void => new TagDemo().start();
