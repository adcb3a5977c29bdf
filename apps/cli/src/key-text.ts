/** `source` is where the text came from, for the error. */
export function keyOf(text: string | undefined, source: string): Buffer<ArrayBuffer> {
  const trimmed = text?.trim() ?? '';
  if (!/^[A-Za-z\d+/]{43}=$/.test(trimmed))
    throw new Error(`${source} must be 32 bytes in base64, as \`openssl rand -base64 32\` prints.`);
  return Buffer.from(trimmed, 'base64');
}
