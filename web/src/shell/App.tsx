import { useComputed } from '@preact/signals';
import { access } from '../api/client';
import { fleet } from '../state/fleet';
import { onPrevention } from '../state/location';
import { Failure } from '../ui/Panel';
import { Tooltip } from '../ui/Tooltip';
import { EvidenceView } from '../views/evidence/EvidenceView';
import { FleetView } from '../views/fleet/FleetView';
import { IncidentList } from '../views/incidents/IncidentList';
import { MapView } from '../views/map/MapView';
import { NodesView } from '../views/nodes/NodesView';
import { PreventionPage } from '../views/prevention/PreventionPage';
import { TimelineView } from '../views/timeline/TimelineView';
import { FleetTools } from './FleetTools';
import { Gate, TokenGate } from './Gate';
import { Legend } from './Legend';
import { Notice } from './Notice';
import { TopBar } from './TopBar';
import { Tour } from './Tour';
import { Upload } from './Upload';

function Workbench() {
  return (
    <div class="workbench">
      <TopBar>
        <FleetTools />
      </TopBar>
      <IncidentList />
      <main>
        <div class="overview">
          <FleetView />
          <TimelineView />
        </div>
        <EvidenceView />
        <div class="detail">
          <NodesView />
          <MapView />
        </div>
      </main>
      <Legend />
      <Tour />
      <Tooltip />
    </div>
  );
}

function Page() {
  const state = useComputed(() => fleet.data.value?.state).value;
  const error = fleet.error.value;
  if (access.value !== 'open') return <TokenGate refused={access.value === 'refused'} />;
  if (state && onPrevention.value) return <PreventionPage />;
  if (state === 'ready') return <Workbench />;
  if (error) {
    return (
      <Gate title="The fleet could not be loaded">
        <Failure message={error} />
      </Gate>
    );
  }
  if (state === 'empty') return <Upload />;
  if (!state) return null;
  return (
    <Gate title="Reading and scoring your metrics">
      <progress aria-label="Loading" />
      <p>The workbench opens by itself when they are in.</p>
    </Gate>
  );
}

export function App() {
  return (
    <>
      <Page />
      <Notice />
    </>
  );
}
