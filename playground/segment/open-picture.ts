import { drawn } from '../images/canvas';
import type { Picture } from '../images/picture';
import { onlyFile } from '../page/files';

const MAX_MEGABYTES = 30;
const LONGER_SIDE = 256;
/** Narrower than this, a picture leaves no room to scribble. */
const SHORTEST_SIDE = 16;

/** The user's picture, scaled so that a cut stays quick, on white where it is transparent. */
export async function openPicture(files: readonly File[]): Promise<Picture> {
  const file = onlyFile(files, MAX_MEGABYTES);
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      `${file.name} is not a picture that this browser can open. Try a JPEG, PNG or WebP file.`,
    );
  });
  const scale = LONGER_SIDE / Math.max(bitmap.width, bitmap.height);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.round(side * scale));
  try {
    if (Math.min(width, height) < SHORTEST_SIDE)
      throw new Error(`${file.name} is too narrow to scribble on.`);
    return drawn(width, height, (context) => {
      Object.assign(context, { fillStyle: 'white', imageSmoothingQuality: 'high' });
      context.fillRect(0, 0, width, height);
      context.drawImage(bitmap, 0, 0, width, height);
    });
  } finally {
    bitmap.close();
  }
}
