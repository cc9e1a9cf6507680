// Threads with their frames, and the methods that samples find them in.
import { ask, bar, byId, element, fillTable, foldout } from './common.js';

function describeThread({ id, name, state, cpuNanos, deadlocked, frames, lock, owner }) {
  const summary = [
    element('b', '', name), ' ',
    element('span', `stage ${state === 'RUNNABLE' ? 'reached' : ''}`, state),
    deadlocked ? element('span', 'stage alarm', 'DEADLOCK') : '',
    element('small', '', ` ${Math.round(cpuNanos / 1e6)} ms of processor time`),
  ];
  const awaited = lock ? `Waits for a ${lock}${owner ? `, held by ${owner}` : ''}` : '';
  return foldout(`thread ${id}`, id === 1 || deadlocked, summary,
    element('div', 'faint', awaited), element('pre', '', frames.join('\n')));
}

export async function showThreads() {
  const { threads } = await ask('threads');
  byId('threads').replaceChildren(...threads.map(describeThread));
  const { total, methods } = await ask('hot');
  byId('samples').textContent = `${total} samples`;
  fillTable(byId('hot'), ['Method', 'Share', 'Tier', 'Code discarded'],
    methods.map(({ name, samples, tier, inlined, cached, deoptimizations }) => [
      element('span', 'code', name),
      element('div', '', `${Math.round((100 * samples) / total)}%`, bar('old', samples / total)),
      [tier, inlined && 'inlined', cached && 'from the cache'].filter(Boolean).join(', '),
      deoptimizations,
    ]), 'No thread has been seen running Java code');
}
