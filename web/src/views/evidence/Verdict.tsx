import { useState } from 'preact/hooks';
import { messageOf, request } from '../../api/client';
import { refresh } from '../../api/resource';
import type { Incident, Mark } from '../../api/types';
import { plural } from '../../lib/units';
import { fleet } from '../../state/fleet';
import { select } from '../../state/location';

/** Marks an incident as expected or real, and says what that did. */
export function Verdict({ incident }: { incident: Incident }) {
  const [repeats, setRepeats] = useState(0);
  const [failure, setFailure] = useState<string | null>(null);

  async function setMark(mark: Mark | null) {
    const put = { method: 'PUT', body: JSON.stringify({ mark }), headers: { 'Content-Type': 'application/json' } };
    try {
      const answer = await request<{ repeats: number }>(
        `incidents/${incident.id}/mark`,
        {},
        mark ? put : { method: 'DELETE' },
      );
      setRepeats(answer.repeats);
      setFailure(null);
      refresh();
    } catch (error) {
      setFailure(`The mark was not saved. ${messageOf(error)}`);
    }
  }

  const muted = `Muted${repeats ? `, with ${plural(repeats, 'repeat')}` : ''}. One three times larger still fires.`;
  const lasting = fleet.data.value?.temporary ? ' Kept until the server stops.' : '';
  return (
    <div class="verdict">
      <span role="status" class={failure ? 'bad' : 'faint'}>
        {failure ?? (incident.mark && (incident.mark === 'real' ? 'Marked as real.' : muted) + lasting)}
      </span>
      {incident.mark && <button onClick={() => setMark(null)}>Undo mark</button>}
      {!incident.mark && incident.muted_by !== null && (
        <button class="link" onClick={() => select({ incident: incident.muted_by, focus: null })}>
          Repeats an expected incident
        </button>
      )}
      {!incident.mark && (
        <>
          <span class="faint mark-as">Mark as</span>
          <button title="Mute this incident and its repeats" onClick={() => setMark('expected')}>
            Expected
          </button>
          <button title="Confirm it, and never mute it" onClick={() => setMark('real')}>
            Real
          </button>
        </>
      )}
    </div>
  );
}
