import { chromium, type Page } from 'playwright-core';
import { expect } from 'vitest';
import { here, run } from './project';

/** Hands a new page to `visit`, and fails if the page throws or logs an error. */
export async function withPage<Result>(visit: (page: Page) => Promise<Result>) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run(here, 'which', ['chromium']).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  try {
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    const result = await visit(page);
    expect(errors).toEqual([]);
    return result;
  } finally {
    await browser.close();
  }
}
