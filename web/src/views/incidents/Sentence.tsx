import { clauses } from '../../lib/names';

/** A number and its unit, which must not part at the end of a line. */
const AMOUNT = /(\d[\d.,]* (?:\w+\/s|\w{1,3}\b))/;

/** A summary, with what happened set off from its circumstances. */
export function Sentence({ text }: { text: string }) {
  const [main, rest] = clauses(text);
  return (
    <>
      {main.split(AMOUNT).map((part, i) => (i % 2 ? <span class="amount">{part}</span> : part))}
      <span class="aside">{rest}</span>
    </>
  );
}
