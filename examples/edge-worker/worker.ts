import { InputError, LimitError, load } from 'maxmargin/predict';
import bytes from './tagger.bin';

const MAX_BODY_BYTES = 16_384;
const USAGE = 'POST a JSON list of tokens, such as ["2", "cups", "flour"]';

const model = load(bytes, 'tagger');
// The first prediction sets the model up. Here that counts as start-up, and not as a request's CPU time.
model.predict([Array(model.columns).fill('warm')]);

const refuse = (status: number, error: string, headers?: HeadersInit): Response =>
  Response.json({ error }, { status, headers });

export default {
  async fetch(request: Request): Promise<Response> {
    if (request.method !== 'POST') return refuse(405, USAGE, { allow: 'POST' });
    const length = request.headers.get('content-length');
    if (length === null) return refuse(411, 'the request needs a Content-Length');
    if (Number(length) > MAX_BODY_BYTES) return refuse(413, `the body is over ${MAX_BODY_BYTES} bytes`);
    try {
      // `predict` checks its input, so whatever JSON arrives can go straight to it.
      return Response.json({ labels: model.predict(await request.json()) });
    } catch (error) {
      if (error instanceof SyntaxError) return refuse(400, `the body is not JSON; ${USAGE}`);
      if (error instanceof InputError) return refuse(400, error.message);
      if (error instanceof LimitError) return refuse(413, error.message);
      throw error;
    }
  },
};
