export const placeName = ({ datacenter, cluster }: { datacenter?: string | null; cluster?: string | null }): string =>
  [datacenter, cluster].filter(Boolean).join(' / ');

/** Shortens text to about as many letters as fit in `width` pixels of small type. */
export function abridge(text: string, width: number): string {
  const letters = [...text];
  const room = Math.floor(width / 6.2);
  if (letters.length <= room) return text;
  return room < 4 ? '' : `${letters.slice(0, room - 1).join('')}…`;
}

export const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
