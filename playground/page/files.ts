import { element } from './dom';

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Hands over the file that is chosen with `picker`, or dropped anywhere on the page while `demo` is shown. */
export function onFiles(demo: HTMLElement, picker: HTMLInputElement, take: (files: File[]) => void): void {
  picker.addEventListener('change', () => {
    const files = Array.from(picker.files ?? []);
    // Otherwise choosing the same file again, once mended, would do nothing.
    picker.value = '';
    if (files.length > 0) take(files);
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // The browser would leave the page to show the file.
      event.preventDefault();
      demo.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop' && !demo.hidden) take(Array.from(event.dataTransfer.files));
    });
  }
}

export function onlyFile(files: readonly File[], maxMegabytes: number): File {
  if (files.length !== 1) throw new Error('Give one file at a time.');
  const [file] = files;
  if (file.size > maxMegabytes * 1e6)
    throw new Error(`${file.name} is too large: the playground takes up to ${maxMegabytes} MB.`);
  return file;
}
