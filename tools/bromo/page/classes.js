// The tree of class loaders, and how far each class has come in its life.
import { ask, byId, element, fillTable, foldout } from './common.js';

const STAGES = ['loaded', 'linked', 'initialized'];

let shown; // Drawing the same again would reset the reader's scrolling.

function describeClass({ name, state }) {
  const isOnTheWay = !STAGES.includes(state); // Initialising, or failed at that.
  const reached = STAGES.indexOf(isOnTheWay ? 'linked' : state);
  const stages = STAGES.map((stage, i) => element('span', `stage ${i <= reached ? 'reached' : ''}`, stage));
  if (isOnTheWay) stages[2] = element('span', 'stage alarm', state);
  return element('div', '', element('span', 'code', name), element('span', 'stages', ...stages));
}

function describeLoader(loader, all) {
  const list = element('div', 'class-list', ...loader.classes.map(describeClass));
  const more = loader.matches - loader.classes.length;
  if (more > 0) list.append(element('small', '', `and ${more} more`));
  const children = all.filter(({ parent }) => parent === loader.id);
  const summary = [element('b', '', loader.name), element('small', '', ` ${loader.count} defined`)];
  return foldout(`loader ${loader.id}`, true, summary, list,
    ...children.map((child) => describeLoader(child, all)));
}

export async function showClasses() {
  const view = await ask('classes', byId('class-filter').value);
  if (shown === JSON.stringify(view)) return;
  shown = JSON.stringify(view);
  const boot = view.loaders.find(({ parent }) => parent === 0);
  byId('loaders').replaceChildren(describeLoader(boot, view.loaders));
  byId('class-counts').textContent = `${view.unloadedCount} of ${view.loadedCount} ever loaded`;
  fillTable(byId('unloaded'), ['Class', 'Loader'],
    view.unloaded.map(({ name, loader }) => [element('span', 'code', name), loader]),
    'None since this view was opened');
}
