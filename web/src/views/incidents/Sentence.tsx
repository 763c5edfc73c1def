import { clauses } from '../../lib/names';

/** A summary, with what happened set off from its circumstances. */
export function Sentence({ text }: { text: string }) {
  const [main, rest] = clauses(text);
  return (
    <>
      {main}
      <span class="aside">{rest}</span>
    </>
  );
}
