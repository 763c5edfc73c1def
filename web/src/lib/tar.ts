// Packs files into one tar archive, so that they are one import. Their contents are not copied.

const BLOCK = 512;
const NAME_LENGTH = 100;
const encoder = new TextEncoder();

function entry(name: Uint8Array, content: Blob, type: string): BlobPart[] {
  const header = new Uint8Array(BLOCK);
  const put = (offset: number, text: string) => header.set(encoder.encode(text), offset);
  const octal = (value: number, length: number) => value.toString(8).padStart(length, '0');
  header.set(name.subarray(0, NAME_LENGTH));
  put(100, '0000644\x000000000\x000000000');
  put(124, `${octal(content.size, 11)}\0${octal(0, 11)}`);
  // The checksum counts its own field as spaces.
  put(148, ' '.repeat(8) + type);
  put(257, 'ustar  ');
  const checksum = header.reduce((total, byte) => total + byte, 0);
  put(148, `${octal(checksum, 6)}\0`);
  return [header, content, new Uint8Array((BLOCK - (content.size % BLOCK)) % BLOCK)];
}

export function tar(files: { path: string; content: Blob }[]): Blob {
  const parts = files.flatMap(({ path, content }) => {
    const name = encoder.encode(path);
    const longName =
      name.length > NAME_LENGTH ? entry(encoder.encode('././@LongLink'), new Blob([name, '\0']), 'L') : [];
    return [...longName, ...entry(name, content, '0')];
  });
  return new Blob([...parts, new Uint8Array(2 * BLOCK)]);
}
