import type { Incident } from '../../api/types';
import { capitalise } from '../../lib/names';

/** Severity in words as well as colour, and what has been made of the incident. */
export function Badges({ incident }: { incident: Incident }) {
  const verdict = incident.mark ?? (incident.muted_by === null ? null : 'muted');
  return (
    <>
      <span class={`badge ${incident.severity}`}>{capitalise(incident.severity)}</span>
      {verdict && <span class="badge">{capitalise(verdict)}</span>}
    </>
  );
}
