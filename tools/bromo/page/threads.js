// Threads with their frames, and the methods that samples find them in.
import { ask, badge, bar, byId, element, fillTable, foldout, javaName } from './common.js';

// The program's threads come before the daemons, and those in trouble before all.
const rank = ({ deadlocked, daemon, frames }) => (deadlocked ? 0 : 1 + daemon + 2 * (frames.length === 0));

function describeThread(thread) {
  const { id, name, state, cpuNanos, daemon, deadlocked, frames, lock, owner } = thread;
  const summary = [
    element('b', daemon ? 'daemon' : '', name),
    element('span', 'stages', deadlocked ? badge('alarm', 'DEADLOCK') : '',
      badge(state === 'RUNNABLE' ? 'reached' : '', state),
      element('small', 'time', `${Math.round(cpuNanos / 1e6)} ms`)),
  ];
  const awaited = lock ? `Waits for a ${lock}${owner ? `, held by ${owner}` : ''}` : '';
  return foldout(`thread ${id}`, rank(thread) <= 1, summary,
    element('div', 'faint', awaited), element('pre', '', frames.join('\n') || 'No Java frames'));
}

function describeMethod({ name, samples, tier, inlined, cached, deoptimizations }, total) {
  const link = Object.assign(element('a', '', javaName(name)), { href: '#stepper' });
  link.addEventListener('click', () => { byId('method').value = name; });
  return [
    link,
    element('div', 'share', bar('old', samples / total), `${Math.round((100 * samples) / total)}%`),
    inlined ? `${tier}, inlined` : tier, cached ? 'hit' : '\u2013', deoptimizations,
  ];
}

export async function showThreads() {
  const { threads } = await ask('threads');
  byId('threads').replaceChildren(...threads.sort((a, b) => rank(a) - rank(b)).map(describeThread));
  const { total, methods } = await ask('hot');
  byId('samples').textContent = `${total} samples; choose one to step through it`;
  fillTable(byId('hot'), ['Method', 'Share', 'Tier', 'Cache', 'Deoptimised'],
    methods.map((method) => describeMethod(method, total)), 'No thread has been seen running Java code');
}
