import { useState } from 'preact/hooks';
import { messageOf, request } from '../api/client';
import { refresh } from '../api/resource';
import type { Imported } from '../api/types';
import { tar } from '../lib/tar';
import { plural } from '../lib/units';
import { Icon } from '../ui/Icon';
import { Gate } from './Gate';
import { notice } from './Notice';

const MOST_BYTES = 2 ** 30;

interface Chosen {
  path: string;
  content: File;
}

/** Keeps the folders, which place nodes in data centres and clusters. */
async function walk(entry: FileSystemEntry): Promise<Chosen[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), content }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

const loose = (files: FileList | null): Chosen[] =>
  [...(files ?? [])].map((content) => ({ path: content.name, content }));

async function dropped(transfer: DataTransfer): Promise<Chosen[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory)
    ? (await Promise.all(entries.map(walk))).flat()
    : loose(transfer.files);
}

async function send(files: Chosen[]): Promise<Imported> {
  const [first] = files;
  if (!first) throw new Error('There were no files.');
  const [name, body] = files.length > 1 ? ['files.tar', tar(files)] : [first.content.name, first.content];
  if (body.size > MOST_BYTES) throw new Error('That is more than 1 GiB. Name the files to forestall serve instead.');
  return request('files', { name }, { method: 'POST', body, headers: { 'Content-Type': 'application/octet-stream' } });
}

export function Upload() {
  const [state, setState] = useState<'idle' | 'over' | 'busy'>('idle');
  const [failure, setFailure] = useState<string | null>(null);

  async function take(files: Chosen[] | Promise<Chosen[]>) {
    setState('busy');
    setFailure(null);
    try {
      const { nodes, samples, notes = [] } = await send(await files);
      notice.value = [`Imported ${plural(samples, 'sample')} of ${plural(nodes, 'node')}.`, ...notes];
      refresh();
    } catch (error) {
      setFailure(`Nothing was imported: ${messageOf(error)}`);
    }
    setState('idle');
  }

  // The whole page takes the drop: a near miss would make the browser leave for the file.
  const onDrag = (event: DragEvent) => {
    event.preventDefault();
    if (state === 'busy') return;
    if (event.type === 'drop' && event.dataTransfer) void take(dropped(event.dataTransfer));
    else setState(event.type === 'dragover' ? 'over' : 'idle');
  };
  const onChoose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    void take(loose(input.files));
    input.value = '';
  };
  return (
    <div class="drop-page" onDragOver={onDrag} onDragLeave={onDrag} onDrop={onDrag}>
      <Gate title="Add your fleet’s metrics">
        <label class={`drop ${state}`}>
          <Icon name="upload" />
          <strong>
            {state === 'busy' ? 'Importing and scoring…' : 'Drop files or a folder here, or choose files'}
          </strong>
          <span class="faint">Tables with a time column and a column for each metric, or archives of them</span>
          <input type="file" multiple disabled={state === 'busy'} onChange={onChoose} />
        </label>
        {failure && (
          <p class="bad" role="alert">
            {failure}
          </p>
        )}
        <p>
          To look around first, run <code>forestall serve --demo</code>.
        </p>
      </Gate>
    </div>
  );
}
